/** "throw SECONDS" creates exceptions and errors; "compute SECONDS" stays in one method. */
public class Troubled {
    static class Broken extends Error {}

    static volatile Object sink;

    static long compute(long x) {
        for (long i = 0; i < 10_000_000; i++) x = x * 6364136223846793005L + i;
        return x;
    }

    public static void main(String[] args) throws InterruptedException {
        for (long end = System.nanoTime() + Long.parseLong(args[1]) * 1_000_000_000; System.nanoTime() < end; ) {
            if (args[0].equals("compute")) {
                sink = compute(end);
            } else {
                for (int i = 0; i < 5000; i++) sink = i % 100 == 0 ? new Broken() : new IllegalStateException();
                Thread.sleep(100);
            }
        }
    }
}
