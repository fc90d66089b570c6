package tonga;

import java.lang.reflect.InvocationTargetException;
import java.util.Arrays;

/**
 * Calls a runner and then exits, whatever threads its cases left running. In a reused JVM, it
 * returns after a success.
 *
 * <p>Arguments: the runner's class, then its arguments. Java 8 source.
 */
public final class CaseMain {
    public static void main(String[] args) throws Exception {
        Object rest = Arrays.copyOfRange(args, 1, args.length);
        if (Boolean.getBoolean("tonga.resetsLogging")) {
            java.util.logging.LogManager.getLogManager().readConfiguration();
        }
        int status = 0;
        try {
            Class.forName(args[0]).getMethod("main", String[].class).invoke(null, rest);
        } catch (InvocationTargetException thrown) {
            status = 1;
            if (!(thrown.getCause() instanceof CaseReport.CasesFailed)) {
                thrown.getCause().printStackTrace();
            }
        }
        System.out.flush();
        System.err.flush();
        if (status != 0 || !Boolean.getBoolean("tonga.hosted")) {
            System.exit(status);
        }
    }
}
