import java.util.List;

/** A recursive bound must be accepted. */
class Generics {
    static <T extends Comparable<? super T>> T larger(List<? extends T> pair) {
        return pair.get(0).compareTo(pair.get(1)) > 0 ? pair.get(0) : pair.get(1);
    }
}
