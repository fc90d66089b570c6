package tonga;

import java.util.Collections;
import java.util.HashMap;
import java.util.IdentityHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.testng.IConfigurationListener;
import org.testng.ITestContext;
import org.testng.ITestListener;
import org.testng.ITestNGListener;
import org.testng.ITestResult;
import org.testng.SkipException;
import org.testng.TestNG;

/**
 * Runs classes on TestNG 6 or 7.
 *
 * <p>Arguments: the report's file, then classes. Java 8 source.
 */
public final class TestNGRunner implements CaseReport.Framework {
    public static void main(String[] args) {
        CaseReport.run(args, "TestNG", new TestNGRunner());
    }

    @Override
    public void run(List<Class<?>> classes, CaseReport report) {
        if (!classes.isEmpty()) {
            new Listener(report).run(classes);
        }
    }

    /** A class of its own, so that a jar that TestNG lacks is missed with the report open. */
    private static final class Listener implements ITestListener, IConfigurationListener {
        private static final int LONGEST_ARGUMENT = 40;

        private final CaseReport report;
        private final Map<String, Integer> calls = new HashMap<>();
        private final Map<ITestResult, String> names = new IdentityHashMap<>();
        private final Map<ITestResult, Long> began = new IdentityHashMap<>();
        private final Set<Throwable> reported =
                Collections.newSetFromMap(new IdentityHashMap<Throwable, Boolean>());

        Listener(CaseReport report) {
            this.report = report;
        }

        void run(List<Class<?>> classes) {
            TestNG testng = new TestNG(false);
            testng.setVerbose(0);
            testng.setTestClasses(classes.toArray(new Class<?>[0]));
            testng.addListener((ITestNGListener) this);
            testng.run();
            if (testng.hasFailure() && !report.hasFailure()) {
                throw new IllegalStateException("TestNG counts a failure that it didn't report");
            }
        }

        public synchronized void onTestStart(ITestResult result) {
            names.put(result, name(result));
            report.started(owner(result), names.get(result));
            began.put(result, System.nanoTime());
        }

        public void onTestSuccess(ITestResult result) {
            end(result, null);
        }

        public void onTestFailedButWithinSuccessPercentage(ITestResult result) {
            end(result, CaseReport.SKIPPED);
        }

        public void onTestFailure(ITestResult result) {
            end(result, CaseReport.FAILURE);
        }

        /** TestNG also calls it a skip when a data provider throws, and nothing else then fails. */
        public synchronized void onTestSkipped(ITestResult result) {
            Throwable thrown = result.getThrowable();
            boolean explained =
                    thrown == null
                            || thrown.getClass() == Throwable.class // It depends on another.
                            || reported.contains(thrown)
                            || isSkip(thrown)
                            || wasRetried(result);
            end(result, explained ? CaseReport.SKIPPED : CaseReport.ERROR);
        }

        public void onConfigurationFailure(ITestResult result) {
            end(result, isSkip(result.getThrowable()) ? CaseReport.SKIPPED : CaseReport.ERROR);
        }

        public void onConfigurationSuccess(ITestResult result) {}

        public void onConfigurationSkip(ITestResult result) {}

        public void onStart(ITestContext context) {}

        public void onFinish(ITestContext context) {}

        private synchronized void end(ITestResult result, String outcome) {
            Long start = began.remove(result);
            long nanos = start == null ? 0 : System.nanoTime() - start;
            String name = start == null ? name(result) : names.remove(result);
            Throwable thrown = result.getThrowable();
            if (outcome == null) {
                report.passed(owner(result), name, nanos);
            } else if (thrown == null) {
                report.ended(owner(result), name, nanos, outcome, "", null);
            } else {
                report.threw(owner(result), name, nanos, outcome, thrown);
                if (!outcome.equals(CaseReport.SKIPPED)) {
                    reported.add(thrown);
                }
            }
        }

        private static boolean isSkip(Throwable thrown) {
            if (thrown != null && thrown.getClass() == RuntimeException.class) {
                thrown = thrown.getCause(); // A data provider's exception is wrapped.
            }
            return thrown instanceof SkipException && ((SkipException) thrown).isSkip();
        }

        private static boolean wasRetried(ITestResult result) {
            try {
                return (Boolean) ITestResult.class.getMethod("wasRetried").invoke(result);
            } catch (ReflectiveOperationException beforeTestNG7) {
                return hasRetryAnalyzer(result) && result.getThrowable() instanceof AssertionError;
            }
        }

        private static boolean hasRetryAnalyzer(ITestResult result) {
            try {
                Object method = result.getMethod();
                return method.getClass().getMethod("getRetryAnalyzer").invoke(method) != null;
            } catch (ReflectiveOperationException none) {
                return false;
            }
        }

        private static String owner(ITestResult result) {
            return result.getTestClass().getName();
        }

        private String name(ITestResult result) {
            String method = result.getMethod().getMethodName();
            Object[] arguments = result.getParameters();
            if (arguments == null || arguments.length == 0) {
                return method;
            }
            String key = owner(result) + "." + method;
            calls.put(key, calls.getOrDefault(key, 0) + 1);
            StringBuilder name = new StringBuilder(method + "[" + calls.get(key) + "]");
            for (int i = 0; i < arguments.length; i++) {
                name.append(i == 0 ? " " : ", ").append(shown(arguments[i]));
            }
            return name.toString();
        }

        /** Other objects' toString may be slow, throw, or differ from run to run. */
        private static String shown(Object value) {
            boolean plain =
                    value == null
                            || value instanceof String
                            || value instanceof Enum
                            || value instanceof Boolean
                            || value instanceof Character
                            || value instanceof Number
                                    && value.getClass().getName().startsWith("java.lang.");
            // A long one is left out rather than cut, as half a secret would not be masked.
            String text = plain ? String.valueOf(value) : null;
            return text != null && text.length() <= LONGEST_ARGUMENT ? text : "_";
        }
    }
}
