package tonga;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.BufferedReader;
import java.io.FileInputStream;
import java.io.FileOutputStream;
import java.io.IOException;
import java.io.InputStreamReader;
import java.io.OutputStream;
import java.io.PrintWriter;
import java.lang.reflect.Constructor;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;

/**
 * Plays a conan script's sequences, and reports each as a case. Java 8 source.
 *
 * <p>Arguments: the report's file, the generated class, the plan's file, a file for the counts of
 * errors, the seconds that a tick may take, then the script's own.
 */
public final class ConanRunner implements CaseReport.Framework {
    private final String[] args;
    private final int[] counts = new int[ConanError.Kind.values().length];
    private String script;

    private ConanRunner(String[] args) {
        this.args = args;
    }

    public static void main(String[] args) {
        CaseReport.run(Arrays.copyOf(args, 2), "conan", new ConanRunner(args));
    }

    @Override
    public void run(List<Class<?>> classes, CaseReport report) throws Exception {
        ConanClock clock = new ConanClock(Double.parseDouble(args[4]));
        if (!clock.seesTheKernel()) {
            String why = "the clock needs Linux's /proc/self/task, with its context switch counts";
            report.ended("", "conan", 0, CaseReport.ERROR, why, null);
            return;
        }
        Constructor<?> maker = classes.get(0).getDeclaredConstructor(String[].class);
        maker.setAccessible(true);
        String obstacle = null;
        for (List<String[]> rows : readPlan()) {
            ConanSequence sequence = new ConanSequence(rows, clock);
            if (obstacle != null) {
                report.ended("", sequence.name, 0, CaseReport.SKIPPED, obstacle, null);
                continue;
            }
            report.started("", sequence.name);
            long start = System.nanoTime();
            sequence.play(maker.newInstance((Object) Arrays.copyOfRange(args, 5, args.length)));
            tell(report, sequence, System.nanoTime() - start);
            if (sequence.ranAway) {
                obstacle = "not run, as '" + sequence.name + "' left a thread running";
            }
        }
        try (OutputStream file = new FileOutputStream(args[3])) {
            file.write(Arrays.toString(counts).getBytes(UTF_8));
        }
    }

    private List<List<String[]>> readPlan() throws IOException {
        List<List<String[]>> sequences = new ArrayList<>();
        try (BufferedReader plan =
                new BufferedReader(new InputStreamReader(new FileInputStream(args[2]), UTF_8))) {
            script = plan.readLine();
            for (String line; (line = plan.readLine()) != null; ) {
                if (line.startsWith("sequence\t")) {
                    sequences.add(new ArrayList<String[]>());
                }
                sequences.get(sequences.size() - 1).add(line.split("\t"));
            }
        }
        return sequences;
    }

    private void tell(CaseReport report, ConanSequence sequence, long nanos) {
        if (sequence.errors.isEmpty()) {
            report.passed("", sequence.name, nanos);
            return;
        }
        ConanError first = sequence.errors.get(0);
        StringBuilder details = new StringBuilder();
        for (ConanError error : sequence.errors) {
            counts[error.kind.ordinal()] += sequence.isSetUp ? 1 : 0;
            details.append(error == first ? "" : error.message(script) + "\n");
            details.append(error.stacks(script));
        }
        String outcome = sequence.isSetUp ? CaseReport.FAILURE : CaseReport.ERROR;
        Throwable evidence = new Evidence(details.toString());
        report.ended("", sequence.name, nanos, outcome, first.message(script), evidence);
    }

    /** Has several threads' stacks in place of one. */
    private static final class Evidence extends Throwable {
        private static final long serialVersionUID = 1;

        Evidence(String text) {
            super(text);
        }

        @Override
        public void printStackTrace(PrintWriter writer) {
            writer.print(getMessage());
        }
    }
}
