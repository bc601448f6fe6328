import java.io.IOException;
import java.io.InputStream;
import java.net.InetAddress;
import java.net.ServerSocket;

/**
 * A start-up with three planted delays: a sleeping static initializer, a busy loop and a blocking
 * read of standard input. It prints how long each took, then listens on a port.
 *
 * Usage: StartupDelays MILLIS. It prints "reading" when it needs a byte on standard input.
 */
public class StartupDelays {
    static int millis;
    static volatile long sink;

    static class Settings {
        static {
            try {
                Thread.sleep(millis);
            } catch (InterruptedException e) {
                throw new AssertionError(e);
            }
        }

        static void touch() {}
    }

    static void warmCache() {
        for (long end = System.nanoTime() + millis * 1000000L; System.nanoTime() < end; ) {
            for (int i = 0; i < 10000; i++) sink += i;
        }
    }

    static void fetchSecret(InputStream in) throws IOException {
        sink += in.read();
    }

    public static void main(String[] args) throws IOException {
        millis = Integer.parseInt(args[0]);
        long start = System.nanoTime();
        Settings.touch();
        long initialized = System.nanoTime();
        warmCache();
        long warmed = System.nanoTime();
        System.out.println("reading");
        long reading = System.nanoTime();
        fetchSecret(System.in);
        long read = System.nanoTime();
        new ServerSocket(0, 1, InetAddress.getLoopbackAddress()).close();
        System.out.println("initializer_ns=" + (initialized - start) + " loop_ns=" + (warmed - initialized)
                + " read_ns=" + (read - reading));
    }
}
