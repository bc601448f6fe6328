import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.net.ServerSocket;
import java.nio.channels.ServerSocketChannel;

/** Its own Java agent and a server. Prints "time MILLISECONDS WHAT" as it goes. */
public class Phases {
    static void note(String what) {
        System.out.println("time " + System.currentTimeMillis() + " " + what);
    }

    public static void premain(String options) throws Exception {
        note("premain Phases");
        Thread.sleep(30);
    }

    public static void main(String[] args) throws Exception {
        note("main");
        InetAddress loopback = InetAddress.getLoopbackAddress();
        Thread.sleep(30);
        try (ServerSocket socket = new ServerSocket(0, 1, loopback);
             ServerSocketChannel channel = ServerSocketChannel.open()) {
            note("listening on " + socket.getLocalPort());
            Thread.sleep(30);
            channel.bind(new InetSocketAddress(loopback, 0));
            note("listening on " + channel.socket().getLocalPort());
            Thread.sleep(30);
        }
    }
}
