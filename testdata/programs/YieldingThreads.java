import java.util.concurrent.atomic.LongAdder;
import java.util.concurrent.locks.LockSupport;

/** Has COUNT virtual threads alive at once, each of which yields a few times. Needs JDK 21. */
public class YieldingThreads {
    static volatile boolean allStarted;

    public static void main(String[] args) throws InterruptedException {
        LongAdder finished = new LongAdder();
        Thread[] threads = new Thread[Integer.parseInt(args[0])];
        for (int i = 0; i < threads.length; i++) {
            threads[i] = Thread.startVirtualThread(() -> {
                while (!allStarted) LockSupport.park();
                for (int j = 0; j < 3; j++) Thread.yield();
                finished.increment();
            });
        }
        allStarted = true;
        for (Thread thread : threads) LockSupport.unpark(thread);
        for (Thread thread : threads) thread.join();
        System.out.println(finished);
    }
}
