import java.lang.reflect.Field;

/**
 * Prints "ready", then creates exceptions with long, numbered messages: about 20 MB a second.
 *
 * Usage: Doomed COUNT [crash]. It prints "done" after COUNT of them, and with "crash" then waits
 * for a line on standard input and writes to address 0.
 */
public class Doomed {
    static class Numbered extends Exception {
        Numbered(String message) { super(message); }
    }

    static volatile Object sink;

    public static void main(String[] args) throws Exception {
        java.util.Random random = new java.util.Random(1);
        char[] filling = new char[400];
        System.out.println("ready");
        for (int i = 0; i < Integer.parseInt(args[0]); i++) {
            for (int j = 0; j < filling.length; j++) filling[j] = (char) ('a' + random.nextInt(26));
            sink = new Numbered(new StringBuilder().append(i).append(' ').append(filling).toString());
            if (i % 64 == 0) Thread.sleep(1);
        }
        System.out.println("done");
        if (args.length > 1) {
            System.in.read();
            Class<?> unsafe = Class.forName("sun.misc.Unsafe");
            Field instance = unsafe.getDeclaredField("theUnsafe");
            instance.setAccessible(true);
            unsafe.getMethod("putAddress", long.class, long.class).invoke(instance.get(null), 0L, 0L);
        }
    }
}
