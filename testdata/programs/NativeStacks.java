import java.lang.management.ManagementFactory;
import java.nio.file.Files;
import java.nio.file.Paths;
import java.util.Random;
import java.util.zip.Deflater;

/**
 * Spends its time on stacks that mix Java and native frames.
 *
 * <pre>
 * NativeStacks deflate MILLIS         in zlib
 * NativeStacks garbage MILLIS         in the collector
 * NativeStacks METHOD MILLIS LIBRARY  main -> outer -> down (C) -> METHOD
 * </pre>
 *
 * METHOD is inner, undescribed or unpacked, which spin in C, or waits, which prints "ready" and
 * reads its standard input. MILLIS is CPU time.
 */
public class NativeStacks {
    static long millis;
    static volatile Object kept;

    static native void down(String method);

    static native void spin(boolean undescribed);

    static boolean busy() {
        return ManagementFactory.getThreadMXBean().getCurrentThreadCpuTime() < millis * 1000000;
    }

    static void compress() {
        byte[] input = new byte[1 << 20];
        Random random = new Random(1);
        for (int i = 0; i < input.length; i++) input[i] = (byte) ('a' + random.nextInt(8));
        byte[] output = new byte[input.length];
        while (busy()) {
            Deflater deflater = new Deflater();
            deflater.setInput(input);
            deflater.finish();
            while (!deflater.finished()) deflater.deflate(output);
            deflater.end();
        }
    }

    static void collect() {
        for (int i = 0; i < 500000; i++) kept = new Object[] {kept};
        for (long end = System.nanoTime() + millis * 1000000; System.nanoTime() < end; ) System.gc();
    }

    static void inner() {
        while (busy()) spin(false);
    }

    static void unpacked() {
        inner();
    }

    static void undescribed() {
        while (busy()) spin(true);
    }

    static void waits() throws Exception {
        System.out.println("ready");
        System.in.read();
    }

    static void outer(String method) {
        down(method);
    }

    public static void main(String[] arguments) throws Exception {
        String mode = arguments[0];
        millis = Long.parseLong(arguments[1]);
        if (mode.equals("deflate")) {
            compress();
        } else if (mode.equals("garbage")) {
            collect();
        } else {
            System.load(arguments[2]);
            if (mode.equals("unpacked")) Files.delete(Paths.get(arguments[2]));
            outer(mode);
        }
    }
}
