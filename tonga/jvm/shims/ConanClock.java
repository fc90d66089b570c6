package tonga;

import java.io.File;
import java.io.FileInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.lang.management.ManagementFactory;
import java.lang.management.ThreadInfo;
import java.nio.charset.StandardCharsets;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collections;
import java.util.IdentityHashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.locks.LockSupport;

/**
 * Waits until no thread can move unless the script does something.
 *
 * <p>Java's thread states can't tell: a thread that was notified or unparked stays WAITING until
 * it gets a processor. But the kernel marks it runnable before the waking call returns. So the
 * clock looks for a moment at which the kernel has all other threads asleep, and then asks Java
 * only whether any of them will wake by itself.
 */
final class ConanClock {
    private static final String TASKS = "/proc/self/task/";

    private final Map<Thread, Thread.State> theJvms = new IdentityHashMap<>();
    private final byte[] buffer = new byte[16384];
    private final long patience;
    boolean timedWaitsBlock;

    ConanClock(double seconds) {
        patience = (long) (seconds * 1e9);
        theJvms.putAll(states());
    }

    /** Some sandboxes have the files, with counters that stay at zero. */
    boolean seesTheKernel() {
        LockSupport.parkNanos(100_000);
        String own = read("/proc/thread-self/status");
        return !field(own, "voluntary_ctxt_switches").matches("0?");
    }

    /**
     * Returns no threads, or those that still run when its patience ends. The JVM's own, such as
     * its compilers, are waited for without limit: they are no fault of the component's.
     */
    List<Thread> awaitRest() {
        long waited = 0;
        long lastLook = System.nanoTime();
        List<String> earlier = null;
        for (long pause = 20_000; ; pause = Math.min(pause + pause / 2, 5_000_000)) {
            LockSupport.parkNanos(pause);
            Map<Thread, Thread.State> states = states();
            // Look twice: a call may have started a thread and ended during the first look.
            if (states.isEmpty() && states().isEmpty()) {
                return Collections.emptyList();
            }
            if (!states.containsValue(Thread.State.RUNNABLE) && allAsleepIn(states)) {
                // Stacks are read at a safepoint, which wakes threads. So they are read before
                // and after the quiet moment, with counts that prove the waits to be the same.
                List<String> waits = doubtfulWaits(states);
                if (waits != null && (waits.isEmpty() || waits.equals(earlier))) {
                    return Collections.emptyList();
                }
                earlier = waits;
            }
            // A long gap between two looks means that the whole JVM stood still, as under Ctrl-Z.
            long now = System.nanoTime();
            waited += Math.min(now - lastLook, 200_000_000);
            lastLook = now;
            if (waited > patience) {
                List<Thread> restless = restless();
                if (!restless.isEmpty()) {
                    return restless;
                }
            }
        }
    }

    /** The script's threads that are in a call, and every thread that its code has started. */
    private Map<Thread, Thread.State> states() {
        Map<Thread, Thread.State> states = new IdentityHashMap<>();
        for (Thread thread : allThreads()) {
            if (!theJvms.containsKey(thread) && !ConanThread.isIdle(thread) && !isService(thread)) {
                states.put(thread, thread.getState());
            }
        }
        return states;
    }

    private static Thread[] allThreads() {
        ThreadGroup root = Thread.currentThread().getThreadGroup();
        while (root.getParent() != null) {
            root = root.getParent();
        }
        Thread[] threads = new Thread[64];
        int count;
        while ((count = root.enumerate(threads)) == threads.length) {
            threads = new Thread[count * 4];
        }
        return Arrays.copyOf(threads, count);
    }

    /** The threads that keep the clock from advancing. */
    private List<Thread> restless() {
        List<Thread> restless = new ArrayList<>();
        for (Thread thread : states().keySet()) {
            ThreadInfo info = info(thread);
            if (info != null && !lasts(thread, info)) {
                restless.add(thread);
            }
        }
        return restless;
    }

    /** The thread that holds the lock that this one waits for, or null. */
    @SuppressWarnings("deprecation")
    Thread holder(Thread waiter) {
        ThreadInfo info = info(waiter);
        for (Thread thread : allThreads()) {
            if (info != null && thread.getId() == info.getLockOwnerId()) {
                return thread;
            }
        }
        return null;
    }

    /** The JVM starts these late, and they are RUNNABLE even with nothing to do. */
    private static boolean isService(Thread thread) {
        String name = thread.getName();
        return name.equals("Attach Listener") || name.equals("VirtualThread-unblocker");
    }

    /**
     * Threads can't be read all at once, but if none was switched in or out between two readings,
     * all slept in between. A third rules out one that was caught just before its switch.
     */
    private boolean allAsleepIn(Map<Thread, Thread.State> states) {
        List<String> first = sleepers();
        return first != null && states.equals(states())
                && first.equals(sleepers()) && first.equals(sleepers());
    }

    /** The other threads and their context switches, or null unless all are asleep. */
    private List<String> sleepers() {
        String[] tasks = new File(TASKS).list();
        if (tasks == null) {
            return null;
        }
        List<String> sleepers = new ArrayList<>();
        int awake = 0;
        for (String task : tasks) {
            String status = read(TASKS + task + "/status");
            if (!field(status, "Threads").equals(Integer.toString(tasks.length))) {
                return null;
            }
            if (field(status, "State").startsWith("S")) {
                sleepers.add(task);
                sleepers.add(field(status, "voluntary_ctxt_switches"));
                sleepers.add(field(status, "nonvoluntary_ctxt_switches"));
            } else if (++awake > 1) {
                return null; // One is the reader itself.
            }
        }
        return sleepers;
    }

    /** Identifies each wait that has a timer or wants a monitor. Null if one will end unaided. */
    private List<String> doubtfulWaits(Map<Thread, Thread.State> states) {
        List<String> waits = new ArrayList<>();
        for (Map.Entry<Thread, Thread.State> entry : states.entrySet()) {
            if (entry.getValue() != Thread.State.WAITING) {
                ThreadInfo info = info(entry.getKey());
                if (info == null || info.getThreadState() != entry.getValue()
                        || !lasts(entry.getKey(), info)) {
                    return null;
                }
                waits.add(Arrays.toString(new long[] {info.getThreadId(), info.getLockOwnerId(),
                    info.getWaitedCount(), info.getBlockedCount()}));
            }
        }
        waits.sort(null);
        return waits;
    }

    @SuppressWarnings("deprecation")
    static ThreadInfo info(Thread thread) {
        return ManagementFactory.getThreadMXBean().getThreadInfo(thread.getId(), 64);
    }

    private boolean lasts(Thread thread, ThreadInfo info) {
        switch (info.getThreadState()) {
            case WAITING:
                return true;
            case BLOCKED:
                // HotSpot may leave a thread asleep at a free monitor, until a timer wakes it.
                return info.getLockOwnerId() != -1;
            case TIMED_WAITING:
                return timedWaitsBlock && !isScriptsSleep(thread, info.getStackTrace())
                        || ConanThread.isDismissed(thread)
                        || isIdleInPool(Arrays.toString(info.getStackTrace()));
            default:
                return false;
        }
    }

    /** A script sleeps to let time pass, so the clock must wait for it. */
    private static boolean isScriptsSleep(Thread thread, StackTraceElement[] frames) {
        for (StackTraceElement frame : frames) {
            if (!frame.getClassName().startsWith("java.")) {
                return thread instanceof ConanThread
                        && frames[0].getMethodName().startsWith("sleep")
                        && frame.getClassName().contains("ConanScript");
            }
        }
        return false;
    }

    /** All that such a thread's timer does is to end it, or to start the same wait again. */
    private static boolean isIdleInPool(String stack) {
        return stack.contains("ForkJoinPool.awaitWork(")
                || stack.contains("ForkJoinPool.runWorker(") && !stack.contains(".doExec(")
                || stack.contains("CleanerImpl.run(") && stack.contains("ReferenceQueue.remove")
                || stack.contains("ThreadPoolExecutor.getTask(") && !stack.contains("Delay");
    }

    /** A thread that has just ended has no file, and so no fields. */
    private String read(String path) {
        try (InputStream file = new FileInputStream(path)) {
            int size = Math.max(file.read(buffer), 0);
            return new String(buffer, 0, size, StandardCharsets.ISO_8859_1);
        } catch (IOException gone) {
            return "";
        }
    }

    private static String field(String status, String name) {
        int start = status.indexOf("\n".concat(name));
        int end = status.indexOf('\n', start + 1);
        return start < 0 || end < 0 ? "" : status.substring(start + name.length() + 3, end);
    }
}
