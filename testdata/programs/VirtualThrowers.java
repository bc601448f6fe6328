// Needs JDK 21
import java.util.ArrayList;
import java.util.List;

/** Each of THREADS virtual threads throws an exception before and after it sleeps, 30 calls deep. */
public class VirtualThrowers {
    static class Marker extends Exception {
        Marker() { super(Long.toString(Thread.currentThread().threadId())); }
    }

    static void fail() {
        try {
            throw new Marker();
        } catch (Marker expected) {
        }
    }

    static void descend(int frames) throws InterruptedException {
        if (frames > 1) {
            descend(frames - 1);
            return;
        }
        fail();
        Thread.sleep(1);
        fail();
    }

    public static void main(String[] args) throws InterruptedException {
        List<Thread> threads = new ArrayList<>();
        for (int i = 0; i < Integer.parseInt(args[0]); i++) {
            threads.add((i == 0 ? Thread.ofVirtual().name("first") : Thread.ofVirtual()).start(() -> {
                try {
                    descend(30);
                } catch (InterruptedException e) {
                    throw new AssertionError(e);
                }
            }));
        }
        for (Thread thread : threads) thread.join();
    }
}
