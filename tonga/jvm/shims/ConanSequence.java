package tonga;

import java.util.ArrayList;
import java.util.Collection;
import java.util.Collections;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CopyOnWriteArrayList;

/**
 * Plays one sequence, from its rows of the plan that kinds/conan/driver.py writes. It stops after
 * the first tick with an error, as the later ticks assume that the earlier ones went as written.
 */
final class ConanSequence implements Thread.UncaughtExceptionHandler {
    final String name;
    final List<ConanError> errors = new CopyOnWriteArrayList<>();
    boolean isSetUp;
    /** Whether a thread was still running when the clock gave up. No later tick could end. */
    boolean ranAway;

    private final List<String[]> rows;
    private final ConanClock clock;
    private final Map<String, ConanThread> threads = new LinkedHashMap<>();
    private final List<ConanCall> open = new ArrayList<>();
    private final int line;
    private volatile int presentLine;

    ConanSequence(List<String[]> rows, ConanClock clock) {
        this.rows = rows;
        this.clock = clock;
        presentLine = line = number(rows.get(0), 1);
        name = rows.get(0)[2];
    }

    void play(Object script) {
        String[] heading = rows.get(0);
        Thread.setDefaultUncaughtExceptionHandler(this);
        clock.timedWaitsBlock = Boolean.parseBoolean(heading[3]);
        Object outer = stage("setup", number(heading, 4), script, 0);
        Object inner = errors.isEmpty() ? stage("setup", number(heading, 5), outer, line) : null;
        isSetUp = errors.isEmpty();
        if (isSetUp) {
            playTicks(inner);
        }
        tearDown(number(heading, 7), inner);
        tearDown(number(heading, 6), outer);
        for (ConanThread thread : threads.values()) {
            thread.dismiss();
        }
        awaitRest(line, "after the sequence, whose threads were interrupted");
    }

    private void tearDown(int at, Object scope) {
        if (at != 0 && scope != null && !ranAway) {
            stage("teardown", at, scope, 0);
        }
    }

    /** Runs a setup or teardown, on a thread of its own in case it blocks. */
    private Object stage(String what, int at, Object scope, int label) {
        // No thread of the script's can have a space in its name.
        ConanCall call = new ConanCall(thread(what + " " + at), at, what, scope, label);
        call.thread.hand(call);
        if (!awaitRest(at, "in " + what)) {
            return null;
        }
        if (!call.done) {
            errors.add(ConanError.liveness(at, what + " is blocked", stuck(call)));
        } else if (call.error != null) {
            errors.add(call.error);
        }
        return call.value;
    }

    private void playTicks(Object scope) {
        int at = 1;
        while (at < rows.size() && errors.isEmpty()) {
            String[] tick = rows.get(at++);
            presentLine = number(tick, 1);
            for (; at < rows.size() && !rows.get(at)[0].equals("tick"); at++) {
                act(rows.get(at), scope);
            }
            if (awaitRest(number(tick, 1), "in tick " + tick[2])) {
                check(number(tick, 2));
            }
        }
    }

    private void act(String[] row, Object scope) {
        ConanThread thread = thread(row[2]);
        if (row[0].equals("interrupt")) {
            thread.interrupt();
            return;
        }
        int at = number(row, 1);
        ConanCall call = new ConanCall(thread, at, row[2] + ": " + row[3], scope, at);
        call.returnsLine = number(row, 4);
        call.throwsLine = number(row, 5);
        call.timingLine = number(row, 6);
        for (int field = 7; field < row.length; field++) {
            call.completes.add(number(row, field));
        }
        open.add(call);
        thread.hand(call);
    }

    private void check(int tick) {
        List<ConanCall> due = new ArrayList<>(open);
        List<Thread> blamed = new ArrayList<>();
        open.clear();
        for (ConanCall call : due) {
            if (call.done) {
                checkCompleted(call, tick);
            } else if (call.completes.isEmpty() || Collections.max(call.completes) > tick) {
                open.add(call);
            } else if (!blamed.contains(call.thread)) { // Its later calls never began.
                blamed.add(call.thread);
                String text = call.name + " is still blocked at the end of tick " + tick;
                errors.add(ConanError.liveness(call.timingLine, text, stuck(call)));
            }
        }
    }

    private void checkCompleted(ConanCall call, int tick) {
        if (call.error != null) {
            errors.add(call.error);
        }
        if (!call.completes.contains(tick)) {
            String ticks = call.completes.toString().replaceAll("[\\[\\]]", "").replace(",", " or");
            String text = call.name + " completed at tick " + tick
                    + (ticks.isEmpty() ? ", but never should" : ", not at tick " + ticks);
            errors.add(new ConanError(ConanError.Kind.LIVENESS, call.timingLine, text, ""));
        }
    }

    /** The call's thread, then the holder of the lock that it wants, and so on. */
    private Collection<Thread> stuck(ConanCall call) {
        List<Thread> chain = new ArrayList<>();
        for (Thread at = call.thread; at != null && !chain.contains(at); at = clock.holder(at)) {
            chain.add(at);
        }
        return chain;
    }

    private boolean awaitRest(int at, String when) {
        List<Thread> restless = ranAway ? Collections.<Thread>emptyList() : clock.awaitRest();
        if (!restless.isEmpty()) {
            ranAway = true;
            Thread first = restless.get(0);
            boolean timed =
                    !clock.timedWaitsBlock && first.getState() == Thread.State.TIMED_WAITING;
            String text = '"' + first.getName()
                    + "\" neither finished nor blocked within TICK_TIMEOUT " + when
                    + (timed ? "; if its wait counts as blocked, add 'timed waits block'" : "");
            errors.add(ConanError.liveness(at, text, restless));
        }
        return !ranAway;
    }

    @Override
    public void uncaughtException(Thread thread, Throwable thrown) {
        String text = "the thread \"" + thread.getName() + "\" died of " + thrown;
        errors.add(
                new ConanError(ConanError.Kind.EXCEPTION, presentLine, text, Traces.trace(thrown)));
    }

    private ConanThread thread(String named) {
        if (!threads.containsKey(named)) {
            threads.put(named, new ConanThread(named));
        }
        return threads.get(named);
    }

    private static int number(String[] row, int field) {
        return Integer.parseInt(row[field]);
    }
}
