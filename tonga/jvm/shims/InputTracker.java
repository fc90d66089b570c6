package tonga;

import java.io.File;
import java.io.IOException;
import java.io.InputStream;
import java.io.Writer;
import java.lang.reflect.InvocationHandler;
import java.lang.reflect.InvocationTargetException;
import java.lang.reflect.Method;
import java.lang.reflect.Proxy;
import java.net.URI;
import java.util.ArrayList;
import java.util.Collections;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Set;
import java.util.TreeSet;
import javax.tools.DiagnosticCollector;
import javax.tools.ForwardingJavaFileObject;
import javax.tools.JavaCompiler;
import javax.tools.JavaFileObject;
import javax.tools.StandardJavaFileManager;
import javax.tools.StandardLocation;

/**
 * Compiles while noting each file that is read and each folder that is searched.
 *
 * <p>It is a proxy, not a subclass, because the file manager has gained methods since Java 8.
 */
final class InputTracker implements InvocationHandler {
    private static final String[] SERVICES = {
        "META-INF/services/javax.annotation.processing.Processor",
        "META-INF/services/com.sun.source.util.Plugin",
    };

    private final StandardJavaFileManager files;
    private final Set<JavaFileObject> sources = new LinkedHashSet<>();
    private final Set<String> inputs = new TreeSet<>();
    private boolean complete = true;

    private InputTracker(StandardJavaFileManager files) {
        this.files = files;
    }

    /** Returns the paths that the result depends on: none if it failed or they aren't known. */
    static Set<String> compile(JavaCompiler compiler, List<String> args, Writer messages)
            throws IOException {
        // The file manager has its own log: a badly encoded source doesn't fail the task.
        DiagnosticCollector<JavaFileObject> problems = new DiagnosticCollector<>();
        try (StandardJavaFileManager files =
                compiler.getStandardFileManager(problems, null, null)) {
            InputTracker tracker = new InputTracker(files);
            if (tracker.run(compiler, args, messages) && problems.getDiagnostics().isEmpty()) {
                return tracker.inputs;
            }
        } catch (RuntimeException badOptionOrCrash) {
            // The caller compiles again, in the way that gives javac's own words for it.
        }
        return Collections.emptySet();
    }

    private boolean run(JavaCompiler compiler, List<String> args, Writer messages) {
        List<String> options = new ArrayList<>();
        for (String arg : args) {
            if (arg.endsWith(".java") && new File(arg).isFile()) {
                sources.add(files.getJavaFileObjects(arg).iterator().next());
                inputs.add(arg);
            } else {
                options.add(arg);
            }
        }
        StandardJavaFileManager proxy = (StandardJavaFileManager) Proxy.newProxyInstance(
                getClass().getClassLoader(), new Class<?>[] {StandardJavaFileManager.class}, this);
        boolean accepted = compiler.getTask(messages, proxy, null, options, null, sources).call();
        // These are looked up by name, not listed: module-info.java, and any processors.
        searched(StandardLocation.SOURCE_PATH, "");
        for (String service : SERVICES) {
            searched(StandardLocation.CLASS_PATH, service);
        }
        return accepted && complete;
    }

    @Override
    public Object invoke(Object proxy, Method method, Object[] args) throws Throwable {
        for (int i = 0; args != null && i < args.length; i++) {
            if (args[i] instanceof TrackedFile) {
                args[i] = ((TrackedFile) args[i]).original();
            }
        }
        Object result;
        try {
            result = method.invoke(files, args);
        } catch (InvocationTargetException thrown) {
            throw thrown.getCause();
        }
        if (args == null || !isSearchPath(args[0])) {
            return result;
        }
        if (method.getName().equals("list")) {
            boolean recursive = (Boolean) args[3];
            complete &= !recursive;
            searched((StandardLocation) args[0], ((String) args[1]).replace('.', '/'));
            List<JavaFileObject> listed = new ArrayList<>();
            for (Object file : (Iterable<?>) result) {
                listed.add(track((JavaFileObject) file));
            }
            return listed;
        }
        return result instanceof JavaFileObject ? track((JavaFileObject) result) : result;
    }

    private static boolean isSearchPath(Object location) {
        return location == StandardLocation.CLASS_PATH || location == StandardLocation.SOURCE_PATH;
    }

    /** The location's entries include those that jars add through their manifests. */
    private void searched(StandardLocation location, String relative) {
        for (File entry : files.getLocation(location)) {
            inputs.add(entry.getPath());
            if (!entry.isFile()) {
                inputs.add(new File(entry, relative).getPath());
            }
        }
    }

    private JavaFileObject track(JavaFileObject file) {
        return sources.contains(file) ? file : new TrackedFile(file);
    }

    private final class TrackedFile extends ForwardingJavaFileObject<JavaFileObject> {
        TrackedFile(JavaFileObject file) {
            super(file);
        }

        JavaFileObject original() {
            return fileObject;
        }

        @Override
        public InputStream openInputStream() throws IOException {
            noteRead();
            return super.openInputStream();
        }

        @Override
        public CharSequence getCharContent(boolean ignoreEncodingErrors) throws IOException {
            noteRead();
            return super.getCharContent(ignoreEncodingErrors);
        }

        private void noteRead() {
            URI uri = toUri();
            // A member of a jar needs no note, as the whole jar has one.
            if ("file".equals(uri.getScheme())) {
                inputs.add(new File(uri).getPath());
            }
        }
    }
}
