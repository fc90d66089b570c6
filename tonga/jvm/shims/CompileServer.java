package tonga;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.BufferedInputStream;
import java.io.BufferedOutputStream;
import java.io.ByteArrayOutputStream;
import java.io.DataInputStream;
import java.io.DataOutputStream;
import java.io.File;
import java.io.FileOutputStream;
import java.io.IOException;
import java.io.StringWriter;
import java.net.URL;
import java.net.URLClassLoader;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collection;
import java.util.Collections;
import java.util.List;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import javax.tools.JavaCompiler;
import javax.tools.ToolProvider;

/** Compiles each request on standard input in a thread. wire.py has the format. Java 8 source. */
public final class CompileServer {
    private static final int USE_JAVAC = -1;
    private static final JavaCompiler COMPILER = ToolProvider.getSystemJavaCompiler();

    public static void main(String[] args) throws IOException {
        DataInputStream requests = new DataInputStream(new BufferedInputStream(System.in));
        DataOutputStream replies =
                new DataOutputStream(new BufferedOutputStream(new FileOutputStream(args[0])));
        ExecutorService threads = Executors.newCachedThreadPool();
        try {
            while (true) {
                byte[] request = new byte[requests.readInt()];
                requests.readFully(request);
                threads.execute(() -> answer(request, replies));
            }
        } finally {
            // The input ends when tonga does, however it ends.
            Runtime.getRuntime().halt(0);
        }
    }

    private static void answer(byte[] request, DataOutputStream replies) {
        try {
            List<String> fields = Arrays.asList(new String(request, UTF_8).split("\0", -1));
            boolean track = fields.get(1).equals("track");
            String reply = compile(track, fields.get(2), fields.subList(3, fields.size()));
            byte[] body = (fields.get(0) + "\0" + reply).getBytes(UTF_8);
            synchronized (replies) {
                replies.writeInt(body.length);
                replies.write(body);
                replies.flush();
            }
        } catch (Throwable problem) {
            // Ending the JVM sends every waiting test to a javac of its own.
            try {
                problem.printStackTrace();
            } finally {
                Runtime.getRuntime().halt(1);
            }
        }
    }

    private static String compile(boolean track, String classPath, List<String> args)
            throws IOException {
        Collection<String> inputs = Collections.emptyList();
        if (offersCodeToCompiler(classPath, args)) {
            return reply(USE_JAVAC, inputs, "");
        }
        if (track) {
            StringWriter messages = new StringWriter();
            inputs = InputTracker.compile(COMPILER, args, messages);
            // A tracked task misses a few warnings about options, which -Werror makes matter.
            if (!inputs.isEmpty() && !args.contains("-Werror")) {
                return reply(0, inputs, messages.toString());
            }
        }
        // A task only says yes or no. This call has javac's own statuses and messages.
        ByteArrayOutputStream messages = new ByteArrayOutputStream();
        int status = COMPILER.run(null, messages, messages, args.toArray(new String[0]));
        return reply(status, inputs, messages.toString());
    }

    /** Processors and plugins can read, print and exit as they like, so they can't share a JVM. */
    private static boolean offersCodeToCompiler(String classPath, List<String> args)
            throws IOException {
        if (classPath.isEmpty()) {
            return false;
        }
        List<URL> urls = new ArrayList<>();
        for (String entry : classPath.split(File.pathSeparator)) {
            urls.add(new File(entry).toURI().toURL());
        }
        try (URLClassLoader loader = new URLClassLoader(urls.toArray(new URL[0]), null)) {
            return offers(loader, "com.sun.source.util.Plugin")
                    || !args.contains("-proc:none")
                            && offers(loader, "javax.annotation.processing.Processor");
        }
    }

    private static boolean offers(URLClassLoader loader, String service) {
        return loader.findResource("META-INF/services/" + service) != null;
    }

    private static String reply(int status, Collection<String> inputs, String messages) {
        StringBuilder reply = new StringBuilder().append(status).append('\0');
        reply.append(inputs.size()).append('\0');
        for (String input : inputs) {
            reply.append(input).append('\0');
        }
        return reply.append(messages).toString();
    }
}
