import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.atomic.LongAdder;

/** Runs COUNT virtual threads that yield a few times, and prints how many finished. Needs JDK 21. */
public class YieldingThreads {
    public static void main(String[] args) {
        LongAdder finished = new LongAdder();
        try (ExecutorService executor = Executors.newVirtualThreadPerTaskExecutor()) {
            for (int i = Integer.parseInt(args[0]); i > 0; i--) {
                executor.execute(() -> {
                    for (int j = 0; j < 3; j++) Thread.yield();
                    finished.increment();
                });
            }
        }
        System.out.println(finished);
    }
}
