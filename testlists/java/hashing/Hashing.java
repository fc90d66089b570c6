/** String.hashCode must give its specified value, before and after the JIT compiles it. */
public class Hashing {
    private static final int PASSED = 95;
    private static final int FAILED = 97;

    public static void main(String[] args) {
        int rounds = Integer.parseInt(args[1]);
        for (int round = 0; round < rounds; round++) {
            String text = "round " + round;
            if (text.hashCode() != specified(text)) {
                System.err.println("wrong hash for " + text);
                System.exit(FAILED);
            }
        }
        System.exit(PASSED);
    }

    private static int specified(String text) {
        int hash = 0;
        for (char c : text.toCharArray()) {
            hash = 31 * hash + c;
        }
        return hash;
    }
}
