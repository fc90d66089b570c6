package tonga;

import java.util.ArrayDeque;
import java.util.Queue;

/** One of a script's named threads. It makes the calls that it is handed, in order. */
final class ConanThread extends Thread {
    // A monitor, because java.util.concurrent's waits would use up the thread's parking permit.
    private final Queue<ConanCall> calls = new ArrayDeque<>();
    private volatile boolean idle = true;
    private volatile boolean dismissed;

    ConanThread(String name) {
        super(name);
        start();
    }

    /** Whether it has completed every call that it was handed. */
    static boolean isIdle(Thread thread) {
        return thread instanceof ConanThread && ((ConanThread) thread).idle;
    }

    static boolean isDismissed(Thread thread) {
        return thread instanceof ConanThread && ((ConanThread) thread).dismissed;
    }

    void hand(ConanCall call) {
        synchronized (calls) {
            calls.add(call);
            idle = false;
            calls.notify();
        }
    }

    /** Ends it, unless it is in a call that an interrupt doesn't end. */
    void dismiss() {
        dismissed = true;
        interrupt();
    }

    @Override
    public void run() {
        for (ConanCall call; (call = next()) != null; ) {
            call.make();
        }
    }

    /** An interrupt that comes between calls is kept for the next one. */
    private ConanCall next() {
        boolean interrupted = false;
        synchronized (calls) {
            while (calls.isEmpty() && !dismissed) {
                idle = true;
                try {
                    calls.wait();
                } catch (InterruptedException early) {
                    interrupted = true;
                }
            }
            if (dismissed) {
                idle = true;
                return null;
            }
            if (interrupted) {
                interrupt();
            }
            return calls.remove();
        }
    }
}
