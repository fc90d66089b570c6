package tonga;

import java.io.FileOutputStream;
import java.io.IOException;
import java.lang.reflect.Constructor;
import java.lang.reflect.InvocationTargetException;
import java.lang.reflect.Method;
import java.lang.reflect.Modifier;
import java.util.Arrays;

/**
 * Runs a main that is expected to fail, and records in a file how far it got. The JVM's status
 * can't tell: it is 1 for a bad option, a missing class and an uncaught exception alike.
 *
 * <p>Arguments: that file, the class, its arguments. Java 8 source.
 */
public final class Launcher {
    private static final double JAVA_25 = 69;
    private static final int MAX_CAUSES = 100;

    public static void main(String[] args) throws Throwable {
        // Opened now, as main may install a security manager or use up the descriptors.
        FileOutputStream record = new FileOutputStream(args[0]);
        try {
            write(record, "initializing");
            Class<?> type = Class.forName(args[1], true, ClassLoader.getSystemClassLoader());
            Method main = findMain(type);
            Object self = receiver(type, main);
            write(record, "ran");
            invoke(main, self, Arrays.copyOfRange(args, 2, args.length));
        } catch (InvocationTargetException thrown) {
            recordAccident(record, thrown.getCause());
            throw thrown.getCause();
        } catch (NoSuchMethodException | ClassNotFoundException | NoClassDefFoundError missing) {
            write(record, "missing");
            throw missing;
        }
    }

    static void invokeMain(Class<?> type, String[] args) throws ReflectiveOperationException {
        Method main = findMain(type);
        invoke(main, receiver(type, main), args);
    }

    private static void invoke(Method main, Object self, String[] args)
            throws ReflectiveOperationException {
        main.setAccessible(true);
        main.invoke(self, Arrays.copyOf(new Object[] {args}, main.getParameterCount()));
    }

    private static Method findMain(Class<?> type) throws NoSuchMethodException {
        boolean anyMain = Double.parseDouble(System.getProperty("java.class.version")) >= JAVA_25;
        Method found = null;
        for (Method method : type.getMethods()) {
            if (isMain(method, String[].class) && Modifier.isStatic(method.getModifiers())) {
                found = method;
            }
        }
        if (found == null && anyMain) {
            found = findDeclared(type, String[].class);
            found = found != null ? found : findDeclared(type);
        }
        if (found == null) {
            throw new NoSuchMethodException(type.getName() + ".main(String[])");
        }
        return found;
    }

    private static Method findDeclared(Class<?> type, Class<?>... parameters) {
        for (Class<?> owner = type; owner != null; owner = owner.getSuperclass()) {
            for (Method method : owner.getDeclaredMethods()) {
                if (isMain(method, parameters) && !Modifier.isPrivate(method.getModifiers())) {
                    return method;
                }
            }
        }
        return null;
    }

    private static boolean isMain(Method method, Class<?>... parameters) {
        return method.getName().equals("main")
                && method.getReturnType() == void.class
                && Arrays.equals(method.getParameterTypes(), parameters);
    }

    private static Object receiver(Class<?> type, Method main) throws ReflectiveOperationException {
        if (Modifier.isStatic(main.getModifiers())) {
            return null;
        }
        Constructor<?> constructor = type.getDeclaredConstructor();
        constructor.setAccessible(true);
        return constructor.newInstance();
    }

    /** Classes load lazily, so a broken setup can also surface after main has begun. */
    private static void recordAccident(FileOutputStream record, Throwable thrown)
            throws IOException {
        for (int depth = 0; thrown != null && depth < MAX_CAUSES; depth++) {
            if (thrown instanceof NoClassDefFoundError
                    || thrown instanceof ClassNotFoundException
                    || thrown instanceof UnsupportedClassVersionError) {
                write(record, "missing");
                return;
            }
            if (thrown instanceof ExceptionInInitializerError || isFromInitializer(thrown)) {
                write(record, "initializing");
                return;
            }
            thrown = thrown.getCause();
        }
    }

    /** An Error leaves an initializer as it is, with no ExceptionInInitializerError around it. */
    private static boolean isFromInitializer(Throwable thrown) {
        for (StackTraceElement frame : thrown.getStackTrace()) {
            if (thrown instanceof Error && frame.getMethodName().equals("<clinit>")) {
                return true;
            }
        }
        return false;
    }

    private static void write(FileOutputStream record, String state) throws IOException {
        record.write(state.concat("\n").getBytes("US-ASCII"));
    }
}
