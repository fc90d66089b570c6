package tonga;

import java.io.PrintStream;
import java.lang.reflect.InvocationTargetException;
import java.util.Arrays;

/**
 * Runs a jtreg test's main by jtreg's rules. One class, as each one loaded costs every test.
 *
 * <p>Arguments: "exit", or "return" in a reused JVM; the class; its arguments. Unless the test
 * passes, a last line on standard error says what its status means. Java 8 source.
 */
public final class JtregMain extends ThreadGroup implements Runnable {
    private static final int PASSED = 95;
    private static final int SKIPPED = 96;
    private static final int FAILED = 97;
    private static final int ERROR = 98;

    private final PrintStream err = System.err;
    private final String[] args;
    /** The first ending to be decided counts, whichever thread then exits first. */
    private int status;

    private JtregMain(String[] args) {
        super("MainThreadGroup");
        this.args = args;
    }

    public static void main(String[] args) {
        JtregMain test = new JtregMain(args);
        Thread thread = new Thread(test, test, "MainThread");
        thread.start();
        try {
            thread.join();
        } catch (Exception interrupted) {
            test.end(FAILED, "the thread that waits for main was interrupted", null);
        }
        if (!test.decide(PASSED) || args[0].equals("exit")) {
            System.exit(test.status);
        }
    }

    @Override
    public void run() {
        try {
            ClassLoader loader = Thread.currentThread().getContextClassLoader();
            Class<?> type = Class.forName(args[1], false, loader);
            Object arguments = Arrays.copyOfRange(args, 2, args.length);
            // From Java 25 (class version 69), a main need not be public or static.
            if (System.getProperty("java.class.version").compareTo("69") >= 0) {
                Launcher.invokeMain(type, (String[]) arguments);
            } else {
                type.getMethod("main", String[].class).invoke(null, arguments);
            }
        } catch (ReflectiveOperationException problem) {
            explain(problem);
        }
    }

    /** Catching by these types would load them for every test. */
    private void explain(ReflectiveOperationException problem) {
        if (problem instanceof InvocationTargetException) {
            Throwable cause = problem.getCause();
            boolean skipped = cause.getClass().getName().equals("jtreg.SkippedException");
            end(skipped ? SKIPPED : FAILED, null, cause);
        } else if (problem instanceof ClassNotFoundException) {
            end(ERROR, "can't load the class " + args[1], null);
        } else {
            end(ERROR, args[1] + " must be a public class with a public static main", null);
        }
    }

    @Override
    public void uncaughtException(Thread thread, Throwable thrown) {
        if (!thrown.getClass().getName().equals("java.lang.ThreadDeath")) {
            end(FAILED, null, thrown);
        }
    }

    private void end(int wanted, String cause, Throwable thrown) {
        boolean first = decide(wanted);
        try {
            if (thrown != null) {
                String thread = Thread.currentThread().getName();
                err.print("Exception in thread \"" + thread + "\" ");
                thrown.printStackTrace(err);
            }
            if (first) {
                err.println("\ntonga: status " + wanted + ": " + (cause == null ? thrown : cause));
            }
        } finally {
            if (first) {
                System.exit(wanted);
            }
        }
    }

    private boolean decide(int wanted) {
        synchronized (args) {
            boolean first = status == 0;
            status = first ? wanted : status;
            return first;
        }
    }
}
