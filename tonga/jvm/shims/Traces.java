package tonga;

import java.io.PrintWriter;
import java.io.StringWriter;
import java.util.regex.Pattern;

/** Puts what a case threw into words. Java 8 source. */
final class Traces {
    private static final int LONGEST = 1 << 20;
    private static final Pattern MACHINERY =
            Pattern.compile(
                    "\\s+at (\\S*/)?(org\\.(junit|testng)|junit\\.framework|tonga"
                            + "|(sun|jdk\\.internal|java\\.lang)\\.reflect)\\..*");
    private static final Pattern PLATFORM = Pattern.compile("\\s+at (\\S*/)?(java|jdk|sun)\\..*");

    static String message(Throwable thrown, boolean bare) {
        try {
            String text = thrown.getMessage();
            boolean speaks = text != null && (bare || thrown instanceof AssertionError);
            return cut(speaks ? text : thrown.toString());
        } catch (Throwable broken) {
            return thrown.getClass().getName();
        }
    }

    /** The stack trace without the framework's frames, or the JDK's that those called. */
    static String trace(Throwable thrown) {
        StringWriter whole = new StringWriter();
        try {
            thrown.printStackTrace(new PrintWriter(whole));
        } catch (Throwable broken) {
            whole.append(thrown.getClass().getName());
        }
        StringBuilder kept = new StringBuilder();
        boolean inMachinery = false;
        for (String line : cut(whole.toString()).split("\n")) {
            inMachinery =
                    MACHINERY.matcher(line).matches()
                            || inMachinery && PLATFORM.matcher(line).matches();
            if (!inMachinery) {
                kept.append(line).append('\n');
            }
        }
        return kept.toString();
    }

    private static String cut(String text) {
        return text.length() > LONGEST ? text.substring(0, LONGEST) : text;
    }
}
