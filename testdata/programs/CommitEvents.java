import java.nio.file.Paths;
import jdk.jfr.Event;
import jdk.jfr.Recording;
import jdk.jfr.StackTrace;

/** Writes FILE with COUNT events like those of tests/tools/writer_throughput.c. Needs JDK 11. */
public class CommitEvents {
    @StackTrace(false)
    static class Order extends Event {
        int quantity;
        long number;
        String item = "twenty characters...";
    }

    public static void main(String[] args) throws Exception {
        try (Recording recording = new Recording()) {
            recording.start();
            for (int i = Integer.parseInt(args[1]); i > 0; i--) {
                Order order = new Order();
                order.quantity = i % 1000;
                order.number = i;
                order.commit();
            }
            recording.dump(Paths.get(args[0]));
        }
    }
}
