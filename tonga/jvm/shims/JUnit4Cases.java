package tonga;

import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.junit.Ignore;
import org.junit.runner.Description;
import org.junit.runner.JUnitCore;
import org.junit.runner.notification.Failure;
import org.junit.runner.notification.RunListener;

/** Runs classes on JUnit 4, which calls a listener from one thread at a time. Java 8 source. */
final class JUnit4Cases extends RunListener implements CaseReport.Framework {
    private static final class Running {
        final long began = System.nanoTime();
        final List<Throwable> failures = new ArrayList<>();
        Throwable assumption;
    }

    private final Map<Description, Running> running = new HashMap<>();
    private CaseReport report;

    @Override
    public void run(List<Class<?>> classes, CaseReport report) {
        this.report = report;
        JUnitCore core = new JUnitCore();
        core.addListener(this);
        for (Failure failure : core.run(classes.toArray(new Class<?>[0])).getFailures()) {
            // JUnit drops a listener that throws, and a runner may never finish a case.
            if (!report.hasFailure()) {
                threw(failure.getDescription(), 0, CaseReport.ERROR, failure.getException());
            }
        }
    }

    @Override
    public void testStarted(Description test) {
        report.started(owner(test), name(test));
        running.put(test, new Running());
    }

    @Override
    public void testFailure(Failure failure) {
        Running test = running.get(failure.getDescription());
        if (test == null) {
            threw(failure.getDescription(), 0, CaseReport.ERROR, failure.getException());
        } else {
            test.failures.add(failure.getException());
        }
    }

    @Override
    public void testAssumptionFailure(Failure failure) {
        Running test = running.get(failure.getDescription());
        if (test == null) {
            threw(failure.getDescription(), 0, CaseReport.SKIPPED, failure.getException());
        } else {
            test.assumption = failure.getException();
        }
    }

    @Override
    public void testIgnored(Description test) {
        Ignore ignore = test.getAnnotation(Ignore.class);
        String why = ignore == null ? "" : ignore.value();
        running.remove(test);
        report.ended(owner(test), name(test), 0, CaseReport.SKIPPED, why, null);
    }

    @Override
    public void testFinished(Description test) {
        Running ended = running.remove(test);
        if (ended == null) {
            return;
        }
        long nanos = System.nanoTime() - ended.began;
        if (!ended.failures.isEmpty()) {
            boolean neverRan = name(test).equals("initializationError");
            String outcome = neverRan ? CaseReport.ERROR : CaseReport.FAILURE;
            threw(test, nanos, outcome, together(ended.failures));
        } else if (ended.assumption != null) {
            threw(test, nanos, CaseReport.SKIPPED, ended.assumption);
        } else {
            report.passed(owner(test), name(test), nanos);
        }
    }

    private static Throwable together(List<Throwable> failures) {
        Throwable first = failures.get(0);
        for (Throwable other : failures) {
            if (other != first) {
                first.addSuppressed(other);
            }
        }
        return first;
    }

    private void threw(Description test, long nanos, String outcome, Throwable thrown) {
        report.threw(owner(test), name(test), nanos, outcome, thrown);
    }

    private static String owner(Description test) {
        return test.getClassName();
    }

    private static String name(Description test) {
        return test.getMethodName() == null ? "" : test.getMethodName();
    }
}
