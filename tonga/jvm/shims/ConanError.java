package tonga;

import java.lang.management.ThreadInfo;
import java.util.Locale;
import java.util.regex.Matcher;

/** One way in which a sequence departed from its script. Java 8 source. */
final class ConanError {
    enum Kind { VALUE, EXCEPTION, LIVENESS }

    final Kind kind;
    final int line;
    private final String text;
    private final String stacks;

    ConanError(Kind kind, int line, String text, String stacks) {
        this.kind = kind;
        this.line = line;
        this.text = text;
        this.stacks = stacks;
    }

    static ConanError liveness(int line, String text, Iterable<? extends Thread> stuck) {
        StringBuilder stacks = new StringBuilder();
        for (Thread thread : stuck) {
            stacks.append(stack(thread));
        }
        return new ConanError(Kind.LIVENESS, line, text, stacks.toString());
    }

    private static String stack(Thread thread) {
        ThreadInfo info = ConanClock.info(thread);
        if (info == null) {
            return "";
        }
        String lock = info.getLockName(), owner = info.getLockOwnerName();
        String heading = '"' + thread.getName() + "\" is " + info.getThreadState()
                + (lock == null ? "" : " on " + lock)
                + (owner == null ? "" : ", held by \"" + owner + '"');
        Throwable frames = new Throwable();
        frames.setStackTrace(info.getStackTrace());
        String trace = Traces.trace(frames);
        return heading + trace.substring(trace.indexOf('\n'));
    }

    String message(String script) {
        String word = kind.name().toLowerCase(Locale.ROOT);
        return script + ":" + line + ": " + word + " error: " + text;
    }

    /** The generated source has the script's line numbers, so only its names need replacing. */
    String stacks(String script) {
        String place = Matcher.quoteReplacement(script);
        return stacks.replaceAll("\tat \\S*ConanScript[$.].*:(\\d+)\\)", "\tat " + place + ":$1");
    }
}
