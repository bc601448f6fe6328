package java.lang;

/**
 * Counts each thread's frames for depth=exact. Every method keeps its thread and its own depth in
 * two added locals, so that a return or a catch sets the count right however it was reached. This
 * class must call no other: they all call it.
 */
public final class JfrtuiDepth {
    private JfrtuiDepth() {}

    public static int enter(Thread thread) {
        int depth = ++thread.jfrtuiDepth;
        return depth > thread.jfrtuiPeak ? climb(thread, depth) : depth;
    }

    public static void leave(Thread thread, int depth) {
        thread.jfrtuiDepth = --depth;
        if (depth < thread.jfrtuiLow) thread.jfrtuiLow = depth;
    }

    public static void resume(Thread thread, int depth) {
        thread.jfrtuiDepth = depth;
        if (depth < thread.jfrtuiLow) thread.jfrtuiLow = depth;
    }

    /** Notes a new peak, and gives the depth as the real stack has it. */
    private static native int climb(Thread thread, int depth);

    /** Adds the counter to a hidden class, which JVMTI never gets to see. */
    public static native byte[] edit(byte[] classFile);
}
