/** Exact arithmetic must throw, rather than wrap around. */
public class Overflow {
    public static void main(String[] args) {
        System.out.println(Math.addExact(Integer.MAX_VALUE, 1));
    }
}
