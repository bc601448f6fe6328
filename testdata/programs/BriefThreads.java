/**
 * For MILLISECONDS, starts threads that recurse to DEPTH, stay there a moment, and end.
 *
 * Usage: BriefThreads DEPTH MILLISECONDS
 */
public class BriefThreads {
    static final int AT_ONCE = 8;

    static void descend(int levels, long nanos) {
        if (levels > 0) {
            descend(levels - 1, nanos);
            return;
        }
        for (long end = System.nanoTime() + nanos; System.nanoTime() < end; ) Thread.yield();
    }

    public static void main(String[] args) throws InterruptedException {
        int depth = Integer.parseInt(args[0]);
        long end = System.nanoTime() + Long.parseLong(args[1]) * 1_000_000, started = 0;
        Thread[] threads = new Thread[AT_ONCE];
        do {
            for (int i = 0; i < AT_ONCE; i++) {
                long nanos = started++ % 64 * 10_000;
                threads[i] = new Thread(() -> descend(depth, nanos), "brief");
                threads[i].start();
            }
            for (Thread thread : threads) thread.join();
        } while (System.nanoTime() < end);
        System.out.println("threads=" + started);
    }
}
