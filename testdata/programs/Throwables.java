import java.io.ByteArrayInputStream;
import java.io.ByteArrayOutputStream;
import java.io.ObjectInputStream;
import java.io.ObjectOutputStream;
import java.lang.reflect.UndeclaredThrowableException;
import java.net.URI;
import java.nio.ByteBuffer;
import java.nio.charset.StandardCharsets;
import java.nio.file.FileSystemException;
import java.nio.file.Files;
import java.nio.file.Paths;
import java.util.Arrays;
import java.util.Base64;
import java.util.regex.Pattern;

/**
 * Throws one exception of each kind that is hard to record, and prints what the JVM says of it:
 * class, cause's class, the method and line that made it, and the message in Base64.
 */
public class Throwables {
    interface Action {
        void run() throws Throwable;
    }

    static class Stackless extends RuntimeException {
        Stackless(String message) { super(message, null, false, false); }
    }

    static class Delegating extends Exception {
        Delegating() { this("delegated"); }
        Delegating(String message) { super(message); }
    }

    static class Watched extends FileSystemException {
        static int calls;
        Watched() { super("file", null, "given reason"); }
        @Override public String getMessage() { calls++; return "overridden"; }
        @Override public String getReason() { calls++; return "overridden"; }
        @Override public Throwable getCause() { calls++; return null; }
    }

    static class ThrowsWhileBuilt {
        ThrowsWhileBuilt() { throw new IllegalStateException("in a constructor"); }
    }

    static class FailsToLoad {
        static int value = Integer.parseInt("not a number");
    }

    static int[] nothing;
    static int zero;

    public static void target() {
        throw new ArithmeticException("through reflection");
    }

    static void show(Action action) {
        try {
            action.run();
        } catch (Throwable thrown) {
            StackTraceElement top = thrown.getStackTrace()[0];
            String message = thrown.getMessage();
            System.out.println(thrown.getClass().getName()
                    + " " + (thrown.getCause() == null ? "-" : thrown.getCause().getClass().getName())
                    + " " + top.getClassName() + "." + top.getMethodName()
                    + " " + Math.max(top.getLineNumber(), -1)
                    + " " + (message == null ? "-"
                            : "=" + Base64.getEncoder().encodeToString(message.getBytes(StandardCharsets.UTF_8))));
        }
    }

    static void quiet() throws Exception {
        new Stackless("no stack of its own");
        new Watched();
        char[] letters = new char[100000];
        Arrays.fill(letters, '\u20ac');
        new UnsupportedOperationException(new String(letters));
        new SecurityException("lone \ud800 surrogate");

        ByteArrayOutputStream bytes = new ByteArrayOutputStream();
        new ObjectOutputStream(bytes).writeObject(new InterruptedException("copied"));
        new ObjectInputStream(new ByteArrayInputStream(bytes.toByteArray())).readObject();
    }

    public static void main(String[] args) throws Exception {
        show(() -> { throw new Exception(); });
        show(() -> { throw new Exception(""); });
        show(() -> { throw new Error("NUL \0 caf\u00e9 \u20ac \ud83d\ude00 \u001b[31m"); });
        show(() -> { throw new Throwable("outer", new IllegalAccessError()); });
        show(() -> { throw new RuntimeException(new InstantiationException("inner")); });
        show(() -> { throw new Delegating(); });
        show(ThrowsWhileBuilt::new);
        show(() -> zero = nothing.length);
        show(() -> zero = 1 / zero);
        show(() -> zero = (new int[0])[zero + 3]);
        show(() -> zero = FailsToLoad.value);
        show(() -> Files.readAllBytes(Paths.get("missing.txt")));
        show(() -> Paths.get("a\0b"));
        show(() -> new URI("a b"));
        show(() -> Pattern.compile("(open"));
        show(() -> String.format("%d", "text"));
        show(() -> String.format("%s"));
        show(() -> StandardCharsets.UTF_8.newDecoder().decode(ByteBuffer.wrap(new byte[] {-1})));
        show(() -> Throwables.class.getMethod("target").invoke(null));
        show(() -> { throw new UndeclaredThrowableException(new CloneNotSupportedException()); });
        show(() -> { throw new ClassNotFoundException("Absent", new NoSuchFieldException()); });
        quiet();
        System.out.println("calls=" + Watched.calls);
    }
}
