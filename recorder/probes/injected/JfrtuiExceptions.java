package java.lang;

/** Called at the end of exceptions' constructors. It must never run the application's code. */
public final class JfrtuiExceptions {
    /** The same as in probes/exceptions/created.c. */
    private static final int ERROR = 1, COMPLETED = 2;

    private static boolean recording, messages;
    private static Class<?> virtualThread;

    private JfrtuiExceptions() {}

    /** From Throwable, when the subclass's part of the object is not yet built. */
    public static void created(Throwable exception, String message, Throwable cause) {
        if (!recording) return;
        if (!messages) message = null;
        else if (message == null && exception.getClass() == NullPointerException.class)
            message = exception.getMessage();
        report(exception, message, cause == exception ? null : cause, 0);
    }

    /** From a JDK class that builds its message or cause from fields of its own. */
    public static void completed(Throwable exception) {
        String name = exception.getClass().getName();
        if (recording && (name.startsWith("java.") || name.startsWith("sun.")))
            report(exception, messages ? exception.getMessage() : null, exception.getCause(), COMPLETED);
    }

    /** Gathers here what would cost the agent a JNI call each. */
    private static void report(Throwable exception, String message, Throwable cause, int flags) {
        Thread thread = Thread.currentThread();
        boolean virtual = virtualThread != null && virtualThread.isInstance(thread);
        record(exception.getClass(), message, message == null ? 0 : message.length(),
                cause == null ? null : cause.getClass(), exception instanceof Error ? flags | ERROR : flags,
                virtual ? thread.getId() : 0, virtual && !thread.getName().isEmpty() ? thread.getName() : null);
    }

    private static native void record(Class<?> type, String message, int messageLength, Class<?> causeType,
            int flags, long virtualId, String virtualName);
}
