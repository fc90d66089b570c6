package tonga;

import java.lang.reflect.InvocationTargetException;
import java.lang.reflect.Method;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Objects;

/** A call in a script, and the check of its value or exception. Java 8 source. */
final class ConanCall {
    private static final int LONGEST_VALUE = 500;

    final ConanThread thread;
    final int line;
    /** For messages. */
    final String name;
    /** The ticks in which it may complete, in rising order. */
    final List<Integer> completes = new ArrayList<>();
    /** The lines of its checks. The first two are 0 if it has no such check. */
    int returnsLine, throwsLine, timingLine;

    private final Object scope;
    private final int label;
    /** Once this is true, the rest can be read. */
    volatile boolean done;
    Object value;
    ConanError error;

    /** `scope` is an object of the generated source, and `label` selects code in it. */
    ConanCall(ConanThread thread, int line, String name, Object scope, int label) {
        this.thread = thread;
        this.line = timingLine = line;
        this.name = name;
        this.scope = scope;
        this.label = label;
    }

    /** Checks at once, as another thread may go on to change the value. */
    void make() {
        Throwable thrown = null;
        try {
            value = evaluate(label);
        } catch (Throwable any) {
            thrown = any;
        }
        boolean interrupted = Thread.interrupted();
        try {
            error = throwsLine != 0 || thrown != null ? checkException(thrown) : checkValue();
        } catch (Throwable inCheck) {
            String text = "checking " + name + " threw " + Traces.message(inCheck, false);
            error = exception(Math.max(returnsLine, line), text, inCheck);
        }
        if (interrupted) {
            thread.interrupt();
        }
        done = true;
    }

    private Object evaluate(int piece) throws Throwable {
        Method run = scope.getClass().getDeclaredMethod("$run", int.class);
        run.setAccessible(true);
        try {
            return run.invoke(scope, piece);
        } catch (InvocationTargetException wrapped) {
            throw wrapped.getCause();
        }
    }

    private ConanError checkException(Throwable thrown) throws Throwable {
        if (throwsLine == 0) {
            return exception(line, name + " threw " + thrown, thrown);
        }
        List<String> names = new ArrayList<>();
        for (Object type : (List<?>) evaluate(-label)) {
            if (((Class<?>) type).isInstance(thrown)) {
                return null;
            }
            names.add(((Class<?>) type).getSimpleName());
        }
        String outcome = thrown == null ? " threw nothing" : " threw " + thrown;
        String text = name + outcome + ", but should throw " + String.join(" or ", names);
        return exception(throwsLine, text, thrown);
    }

    private static ConanError exception(int line, String text, Throwable thrown) {
        String trace = thrown == null ? "" : Traces.trace(thrown);
        return new ConanError(ConanError.Kind.EXCEPTION, line, text, trace);
    }

    private ConanError checkValue() throws Throwable {
        if (returnsLine == 0) {
            return null;
        }
        Object[] allowed = (Object[]) evaluate(-label);
        for (Object each : allowed) {
            if (same(each, value)) {
                return null;
            }
        }
        List<String> shown = new ArrayList<>();
        String actual = show(value);
        for (Object each : allowed) {
            shown.add(show(each).equals(actual) ? showWithType(each) : show(each));
        }
        actual = shown.toString().contains(actual + " (") ? showWithType(value) : actual;
        String text = name + " returned " + actual + ", not " + String.join(" or ", shown);
        return new ConanError(ConanError.Kind.VALUE, returnsLine, text, "");
    }

    /** Whole numbers compare by value, so that `returns 0` suits a method that gives a long. */
    private static boolean same(Object expected, Object actual) {
        if (isWhole(expected) && isWhole(actual)) {
            return ((Number) expected).longValue() == ((Number) actual).longValue();
        }
        return Objects.deepEquals(expected, actual);
    }

    private static boolean isWhole(Object it) {
        return it instanceof Integer || it instanceof Long || it instanceof Short
                || it instanceof Byte;
    }

    private static String show(Object it) {
        String listed = Arrays.deepToString(new Object[] {it});
        String text = listed.substring(1, listed.length() - 1);
        text = text.length() > LONGEST_VALUE ? text.substring(0, LONGEST_VALUE) + "..." : text;
        return it instanceof String ? '"' + text + '"' : text;
    }

    private static String showWithType(Object it) {
        return it == null ? "null" : show(it) + " (" + it.getClass().getTypeName() + ")";
    }
}
