package tonga;

import java.util.logging.LogManager;

/**
 * A reused JVM in which logging has already started. JUnit 5 starts it, which adds a shutdown hook,
 * and a test that adds one costs its JVM. Java 8 source.
 */
public final class LoggingVm {
    public static void main(String[] args) throws Exception {
        LogManager.getLogManager();
        System.setProperty("tonga.resetsLogging", "true");
        Class.forName("tonga.SameVm").getMethod("main", String[].class).invoke(null, (Object) args);
    }
}
