package tonga;

import java.lang.annotation.Annotation;
import java.lang.reflect.AnnotatedElement;
import java.lang.reflect.Method;
import java.lang.reflect.Modifier;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Set;

/**
 * Runs JUnit 3 and 4 classes on JUnit 4, which starts sooner, and the rest on the JUnit Platform.
 * The class path may have only one of the two, so this class names neither's types.
 *
 * <p>Arguments: the report's file, then classes. Java 8 source.
 */
public final class JUnitRunner implements CaseReport.Framework {
    private static final String RUN_WITH = "org.junit.runner.RunWith";
    private static final String TESTABLE = "org.junit.platform.commons.annotation.Testable";
    private static final String JUPITER_ENGINE = "org.junit.jupiter.engine.JupiterTestEngine";

    public static void main(String[] args) {
        CaseReport.run(args, "JUnit", new JUnitRunner());
    }

    @Override
    public void run(List<Class<?>> classes, CaseReport report) throws Exception {
        List<Class<?>> old = new ArrayList<>();
        List<Class<?>> modern = new ArrayList<>();
        Set<String> all = new HashSet<>();
        for (Class<?> type : classes) {
            Set<String> marks = annotationsIn(type);
            all.addAll(marks);
            boolean isOld = isOld(type, marks);
            if (isOld && !classes.contains(runnerAround(type))) {
                old.add(type);
            }
            if (!isOld || marks.contains(TESTABLE)) {
                modern.add(type);
            }
        }
        if (all.contains(TESTABLE)) {
            // Without these, JUnit 5's cases would be passed over in silence.
            load("org.junit.platform.launcher.Launcher");
            if (usesJupiter(all)) {
                load(JUPITER_ENGINE);
            }
        }
        if (!old.isEmpty()) {
            load("org.junit.runner.JUnitCore");
            framework("tonga.JUnit4Cases").run(old, report);
        }
        if (all.contains(TESTABLE) || !modern.isEmpty() && hasEngine()) {
            framework("tonga.PlatformCases").run(modern, report);
        }
    }

    private static boolean usesJupiter(Set<String> marks) {
        for (String mark : marks) {
            if (mark.startsWith("org.junit.jupiter.api.Test")) {
                return true;
            }
        }
        return false;
    }

    private static boolean hasEngine() {
        ClassLoader loader = JUnitRunner.class.getClassLoader();
        return loader.getResource("tonga/PlatformCases.class") != null
                && loader.getResource("META-INF/services/org.junit.platform.engine.TestEngine")
                        != null;
    }

    private static boolean isOld(Class<?> type, Set<String> marks) {
        if (hasRunner(type)) {
            return !Modifier.isAbstract(type.getModifiers()) || !marks.contains("org.junit.Test");
        }
        boolean hasCases = marks.contains("org.junit.Test") || hasJUnit3Cases(type);
        return hasCases && !Modifier.isAbstract(type.getModifiers()) || hasSuite(type);
    }

    private static boolean hasJUnit3Cases(Class<?> type) {
        boolean named = false;
        for (Class<?> owner = type; owner != null; owner = owner.getSuperclass()) {
            if (owner.getName().equals("junit.framework.TestCase")) {
                return named;
            }
            for (Method method : owner.getDeclaredMethods()) {
                named |= method.getName().startsWith("test");
            }
        }
        return false;
    }

    private static boolean hasSuite(Class<?> type) {
        try {
            return type.getMethod("suite").getReturnType().getName().startsWith("junit.");
        } catch (NoSuchMethodException none) {
            return false;
        }
    }

    private static boolean hasRunner(Class<?> type) {
        return addAnnotations(type, new HashSet<String>()).contains(RUN_WITH);
    }

    /** The enclosing class, if its own runner or suite says which nested classes run. */
    private static Class<?> runnerAround(Class<?> type) {
        Class<?> outer = type.getEnclosingClass();
        if (outer == null || hasSuite(outer)) {
            return outer;
        }
        boolean onlyGathers = hasRunner(outer) && !annotationsIn(outer).contains("org.junit.Test");
        return onlyGathers ? outer : runnerAround(outer);
    }

    /** The annotations on a class and its methods, inherited ones too, and those on them. */
    private static Set<String> annotationsIn(Class<?> type) {
        Set<String> names = new HashSet<>();
        if (type != null && type != Object.class) {
            addAnnotations(type, names);
            for (Method method : type.getDeclaredMethods()) {
                addAnnotations(method, names);
            }
            names.addAll(annotationsIn(type.getSuperclass()));
            for (Class<?> each : type.getInterfaces()) {
                names.addAll(annotationsIn(each));
            }
        }
        return names;
    }

    private static Set<String> addAnnotations(AnnotatedElement element, Set<String> names) {
        for (Annotation annotation : element.getAnnotations()) {
            String name = annotation.annotationType().getName();
            if (names.add(name) && !name.startsWith("java.")) {
                addAnnotations(annotation.annotationType(), names);
            }
        }
        return names;
    }

    private static Class<?> load(String name) throws ClassNotFoundException {
        return Class.forName(name, false, JUnitRunner.class.getClassLoader());
    }

    private static CaseReport.Framework framework(String name) throws Exception {
        return (CaseReport.Framework) load(name).getDeclaredConstructor().newInstance();
    }
}
