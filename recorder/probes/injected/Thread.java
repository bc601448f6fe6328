package java.lang;

/** Only to compile against: what we use of Thread, with the fields that depth=exact adds. */
public class Thread {
    /** The counted frames now, at the last peak, and at the lowest point since then. */
    int jfrtuiDepth, jfrtuiPeak, jfrtuiLow;

    public static native Thread currentThread();

    public native long getId();

    public native String getName();
}
