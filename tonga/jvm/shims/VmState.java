package tonga;

import java.io.FileDescriptor;
import java.io.InputStream;
import java.io.PrintStream;
import java.lang.reflect.Field;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Properties;
import java.util.TimeZone;

/** What a test in a reused JVM can change for the next. Java 8 source. */
final class VmState {
    private final InputStream in = System.in;
    private final PrintStream out = System.out;
    private final PrintStream err = System.err;
    private final Locale locale = Locale.getDefault();
    private final Locale display = Locale.getDefault(Locale.Category.DISPLAY);
    private final Locale format = Locale.getDefault(Locale.Category.FORMAT);
    private final Properties properties = (Properties) System.getProperties().clone();
    private final Map<String, String> startingVariables = new HashMap<>(System.getenv());
    private final List<Thread> threads = allThreads();
    private final Map<String, String> variables;
    private final Map<?, ?> hooks;
    private final int hookCount;

    @SuppressWarnings("unchecked")
    private VmState() throws ReflectiveOperationException {
        variables = (Map<String, String>) read(System.getenv().getClass(), "m", System.getenv());
        hooks = (Map<?, ?>) read(Class.forName("java.lang.ApplicationShutdownHooks"), "hooks", null);
        hookCount = hooks.size();
    }

    /** Null if this JDK hides what is needed. */
    static VmState capture() {
        try {
            return new VmState();
        } catch (ReflectiveOperationException | RuntimeException | LinkageError hidden) {
            return null;
        }
    }

    /** With Unsafe, since --add-opens would open java.lang to the tests as well. */
    private static Object read(Class<?> type, String name, Object owner)
            throws ReflectiveOperationException {
        Field instance = sun.misc.Unsafe.class.getDeclaredField("theUnsafe");
        instance.setAccessible(true);
        sun.misc.Unsafe unsafe = (sun.misc.Unsafe) instance.get(null);
        Field field = type.getDeclaredField(name);
        return owner == null
                ? unsafe.getObject(unsafe.staticFieldBase(field), unsafe.staticFieldOffset(field))
                : unsafe.getObject(owner, unsafe.objectFieldOffset(field));
    }

    /** Each list holds NAME=VALUE pairs. */
    void prepare(List<String> ownVariables, List<String> ownProperties) {
        variables.keySet().retainAll(startingVariables.keySet());
        for (String pair : ownVariables) {
            variables.put(pair.split("=", 2)[0], pair.split("=", 2)[1]);
        }
        for (String pair : ownProperties) {
            System.setProperty(pair.split("=", 2)[0], pair.split("=", 2)[1]);
        }
    }

    /** Whether the JVM is as it was. If not, nothing is changed, as the test isn't over yet. */
    @SuppressWarnings("removal")
    boolean restore() {
        if (System.getSecurityManager() != null
                || hooks.size() != hookCount
                || !newThreads().isEmpty()
                || isClosed()) {
            return false;
        }
        System.setIn(in);
        System.setOut(out);
        System.setErr(err);
        Locale.setDefault(locale);
        Locale.setDefault(Locale.Category.DISPLAY, display);
        Locale.setDefault(Locale.Category.FORMAT, format);
        System.setProperties((Properties) properties.clone());
        TimeZone.setDefault(null);
        Thread.setDefaultUncaughtExceptionHandler(null);
        Thread.currentThread().getThreadGroup().setMaxPriority(Thread.MAX_PRIORITY);
        return true;
    }

    /** Only writing to a closed stream makes it say so. This also flushes them. */
    private boolean isClosed() {
        out.print("");
        err.print("");
        try {
            in.available();
        } catch (java.io.IOException closed) {
            return true;
        }
        // Another stream on the same descriptor may have closed it.
        boolean open = FileDescriptor.out.valid() && FileDescriptor.err.valid();
        return out.checkError() | err.checkError() | !open;
    }

    List<Thread> newThreads() {
        List<Thread> found = allThreads();
        found.removeAll(threads);
        return found;
    }

    private static List<Thread> allThreads() {
        ThreadGroup root = Thread.currentThread().getThreadGroup().getParent();
        Thread[] found = new Thread[2 * root.activeCount() + 16];
        return new ArrayList<>(Arrays.asList(found).subList(0, root.enumerate(found)));
    }
}
