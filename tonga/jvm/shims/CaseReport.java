package tonga;

import java.io.FileOutputStream;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.charset.StandardCharsets;
import java.util.ArrayList;
import java.util.List;

/**
 * Writes JUnit XML a case at a time, so that a JVM that hangs or dies leaves what it had done. Only
 * a run that reaches its end closes the root element. Java 8 source.
 */
final class CaseReport {
    static final String FAILURE = "failure";
    static final String ERROR = "error";
    static final String SKIPPED = "skipped";

    /** Runs the cases of those classes that are tests for one framework. */
    interface Framework {
        void run(List<Class<?>> classes, CaseReport report) throws Exception;
    }

    /** Says that the report holds a failure. */
    static final class CasesFailed extends RuntimeException {
        private static final long serialVersionUID = 1;

        CasesFailed(String message, Throwable first) {
            super(message, first);
        }
    }

    private final FileOutputStream file;
    private int failures;
    private String firstName;
    private Throwable firstThrown;
    private IOException unwritable;

    private CaseReport(String path) throws IOException {
        file = new FileOutputStream(path);
    }

    /** A runner's main. Its arguments are the report's file, then the classes' names. */
    static void run(String[] args, String name, Framework framework) {
        try {
            CaseReport report = new CaseReport(args[0]);
            report.write("<testsuite>\n");
            try {
                framework.run(report.load(args), report);
            } catch (Throwable thrown) {
                report.threw("", name, 0, ERROR, thrown);
            }
            report.close();
        } catch (IOException problem) {
            throw new UncheckedIOException(problem);
        }
    }

    private List<Class<?>> load(String[] args) {
        ClassLoader loader = Thread.currentThread().getContextClassLoader();
        List<Class<?>> classes = new ArrayList<>();
        for (int i = 1; i < args.length; i++) {
            try {
                classes.add(Class.forName(args[i], false, loader));
            } catch (ClassNotFoundException | LinkageError missing) {
                threw("", args[i], 0, ERROR, missing);
            }
        }
        return classes;
    }

    void started(String owner, String name) {
        write(tag("started", owner, name).append("/>\n").toString());
    }

    void passed(String owner, String name, long nanos) {
        write(testcase(owner, name, nanos).append("/>\n").toString());
    }

    void threw(String owner, String name, long nanos, String outcome, Throwable thrown) {
        boolean skip = outcome.equals(SKIPPED);
        ended(owner, name, nanos, outcome, Traces.message(thrown, skip), skip ? null : thrown);
    }

    synchronized void ended(
            String owner, String name, long nanos, String outcome, String why, Throwable thrown) {
        if (!outcome.equals(SKIPPED) && failures++ == 0) {
            firstName = owner.isEmpty() ? name : owner + "." + name;
            firstThrown = thrown;
        }
        StringBuilder xml = testcase(owner, name, nanos).append("><").append(outcome);
        escape(xml.append(" message=\""), why == null ? "" : why).append("\">");
        escape(xml, thrown == null ? "" : Traces.trace(thrown));
        write(xml.append("</").append(outcome).append("></testcase>\n").toString());
    }

    synchronized boolean hasFailure() {
        return failures > 0;
    }

    private synchronized void close() throws IOException {
        // Frameworks swallow a listener's exceptions, so a lost case must be remembered here.
        if (unwritable == null) {
            write("</testsuite>\n");
        }
        file.close();
        if (unwritable != null) {
            throw unwritable;
        }
        if (failures > 0) {
            throw new CasesFailed(failures + " failed, first " + firstName, firstThrown);
        }
    }

    private synchronized void write(String xml) {
        try {
            file.write(xml.getBytes(StandardCharsets.UTF_8));
        } catch (IOException problem) {
            unwritable = problem;
        }
    }

    private static StringBuilder testcase(String owner, String name, long nanos) {
        return tag("testcase", owner, name).append(" time=\"").append(nanos / 1e9).append('"');
    }

    private static StringBuilder tag(String element, String owner, String name) {
        StringBuilder xml = new StringBuilder("<").append(element).append(" classname=\"");
        escape(xml, owner).append("\" name=\"");
        return escape(xml, name).append('"');
    }

    private static StringBuilder escape(StringBuilder xml, String text) {
        for (int i = 0; i < text.length(); i++) {
            char c = text.charAt(i);
            if ("<>&\"\t\n\r".indexOf(c) >= 0) {
                xml.append("&#").append((int) c).append(';');
            } else if (c < ' ') {
                xml.append((char) (0x2400 + c)); // XML can't hold it, so this is its picture.
            } else {
                xml.append(c >= 0xFFFE ? '?' : c);
            }
        }
        return xml;
    }
}
