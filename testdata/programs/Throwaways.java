import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.InputStream;
import java.lang.instrument.ClassDefinition;
import java.lang.instrument.Instrumentation;
import java.nio.charset.StandardCharsets;

/**
 * Makes the JVM reuse the addresses of classes and methods.
 *
 *   unload COUNT    each exception class has its own loader and name, and that name as its message
 *   redefine COUNT  as a Java agent; each version of a method throws from another line, and it prints that
 */
public class Throwaways extends ClassLoader {
    public static class Gone00000 extends RuntimeException implements Runnable {
        public Gone00000() { super("first"); }
        Gone00000(String message) { super(message); }
        public void run() { throw new Gone00000(getClass().getName()); }
    }

    public static class Redefined {
        static final String[] NAMES = {"version A"};
        static void run() {
            if ("version A".equals(NAMES[0])) throw new IllegalMonitorStateException();
            throw new IllegalMonitorStateException();
        }
    }

    static Instrumentation instrumentation;

    public static void premain(String options, Instrumentation given) {
        instrumentation = given;
    }

    static byte[] edited(String name, String from, String to) throws IOException {
        ByteArrayOutputStream out = new ByteArrayOutputStream();
        try (InputStream in = Throwaways.class.getResourceAsStream("Throwaways$" + name + ".class")) {
            for (int b; (b = in.read()) >= 0; ) out.write(b);
        }
        return out.toString("ISO-8859-1").replace(from, to).getBytes(StandardCharsets.ISO_8859_1);
    }

    static void unload(int round) throws Exception {
        byte[] bytes = edited("Gone00000", "Gone00000", "Gone" + Integer.toString(100000 + round).substring(1));
        try {
            ((Runnable) new Throwaways().defineClass(null, bytes, 0, bytes.length).getConstructor().newInstance()).run();
        } catch (RuntimeException expected) {
        }
        if (round % 200 == 0) System.gc();
    }

    static void redefine(int round) throws Exception {
        byte[] bytes = edited("Redefined", "version A", round % 2 == 0 ? "version A" : "version B");
        instrumentation.redefineClasses(new ClassDefinition(Redefined.class, bytes));
        try {
            Redefined.run();
        } catch (IllegalMonitorStateException e) {
            System.out.println(e.getStackTrace()[0].getLineNumber());
        }
        if (round % 20 == 0) System.gc();
    }

    public static void main(String[] args) throws Exception {
        for (int round = 0; round < Integer.parseInt(args[1]); round++) {
            if (args[0].equals("unload")) unload(round); else redefine(round);
        }
    }
}
