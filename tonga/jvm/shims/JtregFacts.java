package tonga;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.sun.management.OperatingSystemMXBean;
import java.lang.management.ManagementFactory;
import java.util.HashMap;
import java.util.Map;
import java.util.concurrent.Callable;

/**
 * Prints what jtreg's expressions can ask about: a NUL before each name and each value.
 *
 * <p>Arguments: the classes of requires.extraPropDefns. Java 8 source.
 */
public final class JtregFacts {
    public static void main(String[] args) throws Exception {
        Map<Object, Object> facts = new HashMap<>();
        for (String name : args) {
            Object definer = Class.forName(name).getDeclaredConstructor().newInstance();
            facts.putAll((Map<?, ?>) ((Callable<?>) definer).call());
        }
        facts.putAll(System.getProperties());
        facts.put("os.processors", Runtime.getRuntime().availableProcessors());
        try {
            addMemory(facts);
        } catch (LinkageError noSuchModule) {
            // The names stay unknown, which is an error for just the tests that use them.
        }
        StringBuilder text = new StringBuilder();
        for (Map.Entry<Object, Object> fact : facts.entrySet()) {
            text.append('\0').append(fact.getKey()).append('\0').append(fact.getValue());
        }
        System.out.write(text.append('\0').toString().getBytes(UTF_8));
        System.out.flush();
        System.exit(0);
    }

    @SuppressWarnings("deprecation")
    private static void addMemory(Map<Object, Object> facts) {
        OperatingSystemMXBean system =
                (OperatingSystemMXBean) ManagementFactory.getOperatingSystemMXBean();
        facts.put("os.maxMemory", system.getTotalPhysicalMemorySize());
        facts.put("os.maxSwap", system.getTotalSwapSpaceSize());
    }
}
