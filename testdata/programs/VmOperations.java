import java.lang.management.GarbageCollectorMXBean;
import java.lang.management.ManagementFactory;

/** Causes several kinds of safepoint, ending with a collection, and prints each collector's count. */
public class VmOperations {
    static volatile Object sink;

    public static void main(String[] args) {
        for (int round = 0; round < 3; round++) {
            for (int i = 0; i < 500; i++) sink = new byte[64 << 10];
            for (int i = 0; i < 20; i++) Thread.getAllStackTraces();
            ManagementFactory.getThreadMXBean().findDeadlockedThreads();
            System.gc();
        }
        StringBuilder counts = new StringBuilder("collections:");
        for (GarbageCollectorMXBean collector : ManagementFactory.getGarbageCollectorMXBeans())
            counts.append(' ').append(collector.getCollectionCount());
        System.out.println(counts);
    }
}
