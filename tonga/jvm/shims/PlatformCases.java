package tonga;

import java.util.List;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import org.junit.platform.engine.TestExecutionResult;
import org.junit.platform.engine.TestSource;
import org.junit.platform.engine.discovery.DiscoverySelectors;
import org.junit.platform.engine.support.descriptor.ClassSource;
import org.junit.platform.launcher.EngineFilter;
import org.junit.platform.launcher.TestExecutionListener;
import org.junit.platform.launcher.TestIdentifier;
import org.junit.platform.launcher.TestPlan;
import org.junit.platform.launcher.core.LauncherDiscoveryRequestBuilder;
import org.junit.platform.launcher.core.LauncherFactory;

/** Runs classes on the JUnit Platform, with every engine but JUnit 4's. Java 8 source. */
final class PlatformCases implements TestExecutionListener, CaseReport.Framework {
    private final Map<TestIdentifier, Long> began = new ConcurrentHashMap<>();
    private volatile Throwable unreported;
    private CaseReport report;
    private TestPlan plan;

    @Override
    public void run(List<Class<?>> classes, CaseReport report) {
        this.report = report;
        LauncherDiscoveryRequestBuilder request = LauncherDiscoveryRequestBuilder.request();
        for (Class<?> type : classes) {
            request.selectors(DiscoverySelectors.selectClass(type));
        }
        request.filters(EngineFilter.excludeEngines("junit-vintage"));
        LauncherFactory.create().execute(request.build(), this);
        if (unreported != null) {
            throw new IllegalStateException("a case could not be reported", unreported);
        }
    }

    @Override
    public void testPlanExecutionStarted(TestPlan plan) {
        this.plan = plan;
    }

    @Override
    public void executionStarted(TestIdentifier test) {
        if (test.isTest()) {
            report.started(owner(test), name(test));
        }
        began.put(test, System.nanoTime());
    }

    @Override
    public void executionSkipped(TestIdentifier test, String reason) {
        report.ended(owner(test), name(test), 0, CaseReport.SKIPPED, reason, null);
    }

    @Override
    public void executionFinished(TestIdentifier test, TestExecutionResult result) {
        try {
            record(test, result, System.nanoTime() - began.remove(test));
        } catch (Throwable problem) {
            unreported = problem; // The platform would only log it.
        }
    }

    private void record(TestIdentifier test, TestExecutionResult result, long nanos) {
        String outcome = test.isTest() ? CaseReport.FAILURE : CaseReport.ERROR;
        if (result.getStatus() == TestExecutionResult.Status.ABORTED) {
            outcome = CaseReport.SKIPPED;
        }
        if (result.getStatus() != TestExecutionResult.Status.SUCCESSFUL) {
            Throwable thrown = result.getThrowable().orElse(new AssertionError("no cause given"));
            report.threw(owner(test), name(test), nanos, outcome, thrown);
        } else if (test.isTest()) {
            report.passed(owner(test), name(test), nanos);
        }
    }

    private String owner(TestIdentifier test) {
        for (; test != null; test = plan.getParent(test).orElse(null)) {
            TestSource source = test.getSource().orElse(null);
            if (source instanceof ClassSource) {
                return ((ClassSource) source).getClassName();
            }
        }
        return "";
    }

    /** The method; for one of its several cases, also the index and the case's own name. */
    private static String name(TestIdentifier test) {
        if (test.getSource().orElse(null) instanceof ClassSource) {
            return "";
        }
        String name = test.getLegacyReportingName().replaceFirst("\\([^()]*\\)(?=\\[|$)", "");
        String own = test.getDisplayName().replaceFirst("^\\[\\d+\\] ", "");
        return name.endsWith("]") && !name.equals(own) ? name + " " + own : name;
    }
}
