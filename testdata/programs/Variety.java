import java.util.ArrayList;
import java.util.List;

/**
 * Gives the agent's tables no repeats: each exception has a stack and a message of its own, and
 * each batch a new thread. Prints "round" and waits for a line after every COUNT exceptions.
 *
 * Usage: Variety COUNT
 */
public class Variety {
    static final int THREADS = 50, PATH_BITS = 24;
    static long total;

    static class Novel extends Exception {
        Novel(String message) { super(message, null, false, false); }
    }

    static Exception left(int path, int bits) { return descend(path, bits); }
    static Exception right(int path, int bits) { return descend(path, bits); }

    static Exception descend(int path, int bits) {
        if (bits == 0) return new Novel("never seen before: " + path);
        return (path >> --bits & 1) == 0 ? left(path, bits) : right(path, bits);
    }

    public static void main(String[] args) throws Exception {
        int each = Integer.parseInt(args[0]) / THREADS;
        do {
            List<Thread> threads = new ArrayList<>();
            for (int t = 0; t < THREADS; t++, total += each) {
                int first = (int) total;
                threads.add(new Thread(() -> {
                    for (int path = first; path < first + each; path++) descend(path, PATH_BITS);
                }));
            }
            for (Thread thread : threads) thread.start();
            for (Thread thread : threads) thread.join();
            System.out.println("round");
        } while (System.in.read() >= 0);
        System.out.println("total=" + total);
    }
}
