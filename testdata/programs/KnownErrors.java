/** Creates 3 AssertionErrors, 2 OutOfMemoryErrors and COUNT IllegalStateExceptions, 100 frames deep. */
public class KnownErrors {
    static volatile Object sink;

    static void descend(int frames, int count) {
        if (frames > 1) {
            descend(frames - 1, count);
            return;
        }
        for (int i = 0; i < 3; i++) sink = new AssertionError("planted");
        for (int i = 0; i < 2; i++) sink = new OutOfMemoryError("planted");
        for (int i = 0; i < count; i++) sink = new IllegalStateException("planted");
    }

    public static void main(String[] args) {
        descend(99, Integer.parseInt(args[0]));
    }
}
