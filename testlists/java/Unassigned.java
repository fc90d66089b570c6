/** A variable that may not have been assigned must not be read. */
class Unassigned {
    static int pick(boolean choice) {
        int value;
        if (choice) {
            value = 1;
        }
        return value;
    }
}
