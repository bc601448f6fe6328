/** Causes a few of each kind of event, in as small a recording as can be: a seed for the fuzzer. */
public final class OneOfEach {
    private static volatile long sink;

    static void recurse(int depth) {
        if (depth == 0) {
            throw new IllegalStateException("at the bottom", new Error("a cause"));
        }
        recurse(depth - 1);
    }

    static long countedLoop(int count) {
        long sum = 0;
        for (int i = 0; i < count; i++) {
            sum = sum * 31 + (i == 50_000_000 ? sink : i);
        }
        return sum;
    }

    public static void main(String[] args) throws InterruptedException {
        try {
            recurse(12);
        } catch (IllegalStateException e) {
            sink = e.getMessage().length();
        }
        Thread looper = new Thread("looper") {
            @Override
            public void run() {
                sink = countedLoop(300_000_000);
            }
        };
        looper.start();
        while (looper.isAlive()) {
            Thread.sleep(50);
            System.gc();
        }
    }
}
