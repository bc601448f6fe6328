import java.io.File;
import java.io.FileOutputStream;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.net.Socket;
import jdk.jfr.Event;
import jdk.jfr.Name;

/**
 * Puts each word of the environment variable SECRETS where programs put private text.
 * Needs JDK 11.
 */
public class Secrets {
    @Name("shop.Login")
    static class Login extends Event {
        String user;
        int attempts;
    }

    static volatile Object sink;

    static void plant(String secret) throws Exception {
        for (int i = 0; i < 2; i++) {
            sink = new IllegalStateException(secret);
            sink = new AssertionError("rejected " + secret);
            Login login = new Login();
            login.user = secret + " with a name so long that Flight Recorder pools it";
            login.attempts = 3;
            login.commit();
        }
        try (FileOutputStream file = new FileOutputStream(new File(secret + ".txt"))) {
            file.write(1);
        }
        for (String name : new String[] {"fetch https://" + secret + "/a", "mail-" + secret + "@example.com"}) {
            Thread thread = new Thread(() -> sink = new IllegalArgumentException(), name);
            thread.start();
            thread.join();
        }
    }

    public static void main(String[] args) throws Exception {
        for (String secret : System.getenv("SECRETS").split(" ")) plant(secret);
        sink = new IllegalStateException("order 17 failed: password=hunter2");
        try {
            Class.forName("com.example.MissingPlugin");
        } catch (ClassNotFoundException expected) {
            sink = expected;
        }
        InetAddress loopback = InetAddress.getLoopbackAddress();
        try (ServerSocket server = new ServerSocket(0, 1, loopback);
             Socket client = new Socket(loopback, server.getLocalPort())) {
            client.getOutputStream().write(1);
        }
    }
}
