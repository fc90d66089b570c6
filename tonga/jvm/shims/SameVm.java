package tonga;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.DataInputStream;
import java.io.EOFException;
import java.io.File;
import java.io.FileInputStream;
import java.io.FileOutputStream;
import java.lang.reflect.InvocationTargetException;
import java.lang.reflect.Method;
import java.lang.reflect.Modifier;
import java.net.URL;
import java.net.URLClassLoader;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;

/**
 * The reused JVM of --same-vm. run/hosts.py has the protocol. Java 8 source.
 *
 * <p>A step's fields: the status that stands for a return from main, the class path, the number of
 * properties, each as NAME=VALUE, the class, its arguments. It answers only if main returned and
 * left nothing behind. Otherwise it ends as a JVM of the test's own would have.
 */
public final class SameVm implements Runnable {
    private final Method main;
    private final String[] arguments;
    private boolean returned;

    private SameVm(Method main, String[] arguments) {
        this.main = main;
        this.arguments = arguments;
    }

    public static void main(String[] args) throws Exception {
        DataInputStream requests = new DataInputStream(new FileInputStream("/dev/fd/3"));
        FileOutputStream replies = new FileOutputStream("/dev/fd/4");
        VmState state = VmState.capture();
        while (true) {
            byte[] request;
            try {
                request = new byte[requests.readInt()];
            } catch (EOFException end) {
                return;
            }
            requests.readFully(request);
            List<String> fields = Arrays.asList(new String(request, UTF_8).split("\0", -1));
            String reply = state == null ? "declined" : serve(fields, state);
            replies.write(reply.concat("\n").getBytes(UTF_8));
        }
    }

    private static String serve(List<String> request, VmState state) throws Exception {
        int variables = 2 + Integer.parseInt(request.get(1));
        List<String> step = request.subList(variables, request.size());
        int properties = 3 + Integer.parseInt(step.get(2));
        URLClassLoader loader = loaderFor(step.get(1));
        Method main = findMain(step.get(properties), loader);
        if (main == null) {
            loader.close();
            return "declined";
        }
        state.prepare(request.subList(2, variables), step.subList(3, properties));
        System.setProperty("java.class.path", step.get(1));
        String[] arguments = step.subList(properties + 1, step.size()).toArray(new String[0]);
        SameVm test = new SameVm(main, arguments);
        Thread thread = new Thread(test, "main");
        thread.setContextClassLoader(loader);
        thread.start();
        awaitEnd(thread);
        if (!test.returned || !state.restore()) {
            end(test.returned ? Integer.parseInt(step.get(0)) : 1, state);
        }
        loader.close();
        return "end ".concat(step.get(0));
    }

    private static URLClassLoader loaderFor(String classPath) throws Exception {
        List<URL> urls = new ArrayList<>();
        for (String entry : classPath.split(File.pathSeparator)) {
            urls.add(new File(entry).toURI().toURL());
        }
        return new URLClassLoader(urls.toArray(new URL[0]), SameVm.class.getClassLoader());
    }

    /** Null for anything unusual, on which the real launcher has the last word. */
    private static Method findMain(String name, ClassLoader loader) {
        try {
            Method main = Class.forName(name, false, loader).getMethod("main", String[].class);
            main.setAccessible(true);
            boolean usual = Modifier.isStatic(main.getModifiers());
            return usual && main.getReturnType() == void.class ? main : null;
        } catch (ReflectiveOperationException | LinkageError | RuntimeException unusual) {
            return null;
        }
    }

    @Override
    public void run() {
        Thread self = Thread.currentThread();
        try {
            main.invoke(null, (Object) arguments);
            returned = true;
        } catch (InvocationTargetException thrown) {
            self.getUncaughtExceptionHandler().uncaughtException(self, thrown.getCause());
        } catch (IllegalAccessException impossible) {
            throw new AssertionError(impossible);
        }
    }

    /** The launcher waits for other threads. A main with a status of its own would have exited. */
    private static void end(int status, VmState state) {
        boolean waited = status <= 1;
        while (waited) {
            waited = false;
            for (Thread thread : state.newThreads()) {
                if (!thread.isDaemon()) {
                    awaitEnd(thread);
                    waited = true;
                }
            }
        }
        System.exit(status);
    }

    private static void awaitEnd(Thread thread) {
        while (thread.isAlive()) {
            try {
                thread.join();
            } catch (InterruptedException byTheTest) {
                // A test may interrupt every thread of its group.
            }
        }
    }
}
