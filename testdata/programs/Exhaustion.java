import java.util.ArrayList;
import java.util.List;

/**
 * Runs out of stack or heap COUNT times, and prints how often it caught the error.
 *
 *   stack COUNT     plain recursion
 *   creating COUNT  recursion that creates a Crumb at every level; also prints how many
 *   heap COUNT      fills the heap
 *   array COUNT     asks for an array longer than the JVM allows
 */
public class Exhaustion {
    static class Crumb extends RuntimeException {
        Crumb() { super("crumb", null, false, false); }
    }

    static int crumbs;
    static Object sink;

    static int recurse(int depth) { return recurse(depth + 1) + 1; }

    static void recurseCreating() {
        sink = new Crumb();
        crumbs++;
        recurseCreating();
    }

    static void fillHeap() {
        for (List<long[]> kept = new ArrayList<>(); ; ) kept.add(new long[100000]);
    }

    static void askTooMuch() { sink = new long[Integer.MAX_VALUE]; }

    public static void main(String[] args) throws Exception {
        sink = Class.forName("Exhaustion$Crumb");
        int[] caught = {0};
        Thread thread = new Thread(() -> {
            for (int i = Integer.parseInt(args[1]); i > 0; i--) {
                try {
                    switch (args[0]) {
                        case "stack": recurse(0); break;
                        case "creating": recurseCreating(); break;
                        case "heap": fillHeap(); break;
                        default: askTooMuch();
                    }
                } catch (StackOverflowError | OutOfMemoryError e) {
                    caught[0]++;
                }
            }
        }, "exhausted");
        thread.start();
        thread.join();
        System.out.println("caught=" + caught[0] + " crumbs=" + crumbs);
    }
}
