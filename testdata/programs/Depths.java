import java.lang.reflect.InvocationTargetException;
import java.lang.reflect.Method;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.ThreadFactory;
import java.util.function.IntUnaryOperator;

/**
 * Recurses to about DEPTH in ways that could mislead a counter, each in a thread named after it.
 * Every way first runs shallowly in the main thread, so that no peak lies in the loading of a class.
 *
 * Usage: Depths DEPTH [virtual | WAY]
 */
public class Depths {
    static final String WAYS = "lambdas reflection reflection-unwinding unwinding clean-ups comb yielding constructors a bb ccc";
    static final RuntimeException UNWIND = new RuntimeException();
    static final IntUnaryOperator LAMBDA = levels -> levels <= 0 ? 0 : viaLambda(levels - 1) + 1;
    static Method reflected, reflectedThrower;
    static volatile int sink;

    static int plain(int levels) { return levels <= 0 ? 0 : plain(levels - 1) + 1; }

    static int viaLambda(int levels) { return LAMBDA.applyAsInt(levels); }

    static int call(Method method, int levels) {
        try {
            return (Integer) method.invoke(null, levels);
        } catch (InvocationTargetException e) {
            throw UNWIND;
        } catch (IllegalAccessException e) {
            throw new AssertionError(e);
        }
    }

    public static int viaReflection(int levels) { return levels <= 0 ? plain(30) : call(reflected, levels - 1); }

    public static int throwViaReflection(int levels) {
        return levels <= 0 ? unwind(30) : call(reflectedThrower, levels - 1);
    }

    static int unwind(int levels) {
        if (levels <= 0) throw UNWIND;
        return unwind(levels - 1) + 1;
    }

    static int unwindThroughCleanUps(int levels) {
        synchronized (Depths.class) {
            try {
                if (levels <= 0) throw UNWIND;
                return unwindThroughCleanUps(levels - 1);
            } finally {
                sink += plain(2);
            }
        }
    }

    /** A new peak at every level, each followed by a return. */
    static int comb(int levels) { return levels <= 0 ? 0 : plain(3) + comb(levels - 1); }

    static int yielding(int levels) {
        if (levels % 50 == 1) Thread.yield();
        return levels <= 0 ? plain(30) : yielding(levels - 1) + 1;
    }

    static final class Node {
        final Node next;
        Node(int levels) { next = levels <= 0 ? null : new Node(levels - 1); }
    }

    static void run(String way, int levels) {
        for (int round = 0; round < 3; round++) {
            try {
                switch (way) {
                    case "lambdas": sink = viaLambda(levels / 3); break;
                    case "reflection": sink = viaReflection(levels / 5); break;
                    case "reflection-unwinding": sink = throwViaReflection(levels / 5); break;
                    case "unwinding": sink = unwind(levels + round); break;
                    case "clean-ups": sink = unwindThroughCleanUps(levels - round); break;
                    case "fib": sink = Recursion.fib(levels); break;
                    case "comb": sink = comb(levels); break;
                    case "yielding": sink = yielding(levels); break;
                    case "constructors": sink = new Node(levels).next == null ? 0 : 1; break;
                    default: sink = plain(levels + way.length());
                }
            } catch (RuntimeException e) {
                if (e != UNWIND) throw e;
            }
        }
    }

    public static void main(String[] args) throws Exception {
        reflected = Depths.class.getMethod("viaReflection", int.class);
        reflectedThrower = Depths.class.getMethod("throwViaReflection", int.class);
        ThreadFactory factory = task -> new Thread(null, task, "", 1 << 28);
        String choice = args.length > 1 ? args[1] : "";
        if (choice.equals("virtual")) {
            Object builder = Thread.class.getMethod("ofVirtual").invoke(null);
            factory = (ThreadFactory) Class.forName("java.lang.Thread$Builder").getMethod("factory").invoke(builder);
        }
        List<Thread> threads = new ArrayList<>();
        for (String way : (choice.isEmpty() || choice.equals("virtual") ? WAYS : choice).split(" ")) {
            run(way, Math.min(300, Integer.parseInt(args[0])));
            Thread thread = factory.newThread(() -> run(way, Integer.parseInt(args[0])));
            thread.setName(way);
            threads.add(thread);
        }
        for (Thread thread : threads) thread.start();
        for (Thread thread : threads) thread.join();
    }
}
