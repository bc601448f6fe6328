import java.io.ByteArrayOutputStream;
import java.io.InputStream;
import java.lang.instrument.ClassDefinition;
import java.lang.instrument.Instrumentation;
import java.util.ArrayList;
import java.util.List;
import java.util.Random;
import java.util.concurrent.ThreadFactory;
import java.util.concurrent.atomic.AtomicLong;
import java.util.concurrent.locks.LockSupport;
import java.util.function.IntUnaryOperator;
import java.util.stream.IntStream;
import java.util.zip.Deflater;

/**
 * Does at once all that moves stacks, code and classes under an agent, until its input closes.
 *
 * Usage: java [-Ddeepest=FRAMES] -javaagent:JAR Soak SEED, where JAR names this class as its Premain-Class.
 */
public class Soak {
    static class Planted extends RuntimeException {
        Planted(String message) { super(message); }
    }

    /** Compiled on the assumption that x is positive. Loaded many times, and redefined. */
    public static class Speculator implements IntUnaryOperator {
        final int[] table = new int[8];

        public int applyAsInt(int x) {
            int sum = 0;
            for (int i = 0; i < 50; i++) sum += step(x, i);
            return sum;
        }

        int step(int x, int i) {
            if (x > 0) return table[i & 7] + 100 / x;
            try {
                return x == 0 ? 1 / x : table[x];
            } catch (RuntimeException e) {
                return 0;
            }
        }
    }

    static class Throwaway extends ClassLoader {
        IntUnaryOperator create() throws Exception {
            Class<?> copy = defineClass(null, speculatorBytes, 0, speculatorBytes.length);
            return (IntUnaryOperator) copy.getConstructor().newInstance();
        }
    }

    interface Activity { void once(Random random) throws Exception; }

    static final AtomicLong planted = new AtomicLong();
    static final int DEEPEST = Integer.getInteger("deepest", Integer.MAX_VALUE);
    static final Object LOCK = new Object();
    static Instrumentation instrumentation;
    static byte[] speculatorBytes;
    static volatile boolean done;
    static volatile int sink;

    public static void premain(String options, Instrumentation given) {
        instrumentation = given;
    }

    static int descend(long path, int depth, boolean yields) {
        if (depth > 0) {
            switch ((int) path & 7) {
                case 0: return IntStream.of(depth).map(d -> descend(path >>> 3, d - 1, yields)).sum();
                case 1: return descend(path >>> 3, depth - 1, yields) + 1;
                default: return descend(Long.rotateRight(path, 1), depth - 1, yields) + 2;
            }
        }
        if (yields) Thread.yield();
        planted.incrementAndGet();
        throw new Planted("path " + path);
    }

    static void fail(long path, boolean yields) {
        try {
            descend(path, (int) (path >>> 58), yields);
        } catch (Planted expected) {
            sink++;
        }
    }

    static void speculate(IntUnaryOperator operator, Random random) {
        for (int i = random.nextInt(20000); i > 0; i--) sink = operator.applyAsInt(i);
        for (int i = 0; i < 3; i++) sink = operator.applyAsInt(-i);
    }

    static void churn(ThreadFactory factory, int count, Random random) throws InterruptedException {
        List<Thread> threads = new ArrayList<>();
        for (int i = 0; i < count; i++) {
            long path = random.nextLong();
            threads.add(factory.newThread(() -> {
                fail(path, true);
                LockSupport.parkNanos(path & 0xfffff);
                synchronized (LOCK) {
                    fail(~path, false);
                }
            }));
            threads.get(i).start();
        }
        for (Thread thread : threads) thread.join();
    }

    static int overflow(int depth) {
        return depth == DEEPEST ? 0 : overflow(depth + 1) + 1;
    }

    static void compress(Random random) {
        byte[] bytes = new byte[1 << 16];
        random.nextBytes(bytes);
        Deflater deflater = new Deflater();
        deflater.setInput(bytes.clone());
        deflater.finish();
        sink = deflater.deflate(bytes);
        deflater.end();
    }

    static ThreadFactory virtualThreads() throws Exception {
        try {
            Object builder = Thread.class.getMethod("ofVirtual").invoke(null);
            return (ThreadFactory) Class.forName("java.lang.Thread$Builder").getMethod("factory").invoke(builder);
        } catch (NoSuchMethodException e) {
            return Thread::new;
        }
    }

    static Thread repeat(String name, long seed, int pauseMillis, Activity activity) {
        Thread thread = new Thread(null, () -> {
            try {
                for (Random random = new Random(seed + name.hashCode()); !done; ) {
                    activity.once(random);
                    Thread.sleep(random.nextInt(pauseMillis));
                }
            } catch (Throwable t) {
                t.printStackTrace();
                System.exit(1);
            }
        }, name, 512 << 10);
        thread.start();
        return thread;
    }

    public static void main(String[] args) throws Exception {
        ByteArrayOutputStream bytes = new ByteArrayOutputStream();
        try (InputStream in = Soak.class.getResourceAsStream("Soak$Speculator.class")) {
            for (int b; (b = in.read()) >= 0; ) bytes.write(b);
        }
        speculatorBytes = bytes.toByteArray();
        ThreadFactory virtual = virtualThreads();
        long seed = Long.parseLong(args[0]);
        Thread[] threads = {
            repeat("exceptions", seed, 20, random -> {
                for (int i = 0; i < 100; i++) fail(random.nextLong(), false);
            }),
            repeat("unloading", seed, 50, random -> speculate(new Throwaway().create(), random)),
            repeat("traps", seed, 50, random -> speculate(new Speculator(), random)),
            repeat("redefinition", seed, 1000, random ->
                    instrumentation.redefineClasses(new ClassDefinition(Speculator.class, speculatorBytes))),
            repeat("churn", seed, 100, random -> churn(Thread::new, 10, random)),
            repeat("virtual", seed, 100, random -> churn(virtual, 50, random)),
            repeat("native", seed, 100, Soak::compress),
            repeat("collector", seed, 2000, random -> System.gc()),
            repeat("overflow", seed, 200, random -> {
                try {
                    sink = overflow(0);
                } catch (StackOverflowError expected) {
                    sink++;
                }
            }),
        };
        System.out.println("ready");
        while (System.in.read() >= 0) {}
        done = true;
        for (Thread thread : threads) thread.join();
        System.out.println("planted=" + planted);
    }
}
