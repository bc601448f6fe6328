import java.io.IOException;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.net.Socket;
import java.net.SocketTimeoutException;
import java.nio.channels.Selector;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.concurrent.locks.LockSupport;

/**
 * Threads in known states. Each is named after the method that it is in.
 *
 *   states MILLIS   one thread in each state, for that long
 *   crowd  COUNT    that many parked threads, until standard input closes
 *   early  ROUNDS   alternates work with timed waits, and counts those that ended early
 */
public class Waiters {
    static final int WAIT_MS = 3;
    static final Object MONITOR = new Object();
    static final AtomicInteger early = new AtomicInteger();
    static volatile long sink;

    interface Task { void run() throws Exception; }

    static Thread start(String name, Task task) {
        Thread thread = new Thread(() -> {
            try {
                task.run();
            } catch (Exception e) {
                e.printStackTrace();
                System.exit(1);
            }
        }, name);
        thread.setDaemon(true);
        thread.start();
        return thread;
    }

    static ServerSocket listen() throws IOException {
        return new ServerSocket(0, 1, InetAddress.getLoopbackAddress());
    }

    static void spinning() { while (true) sink++; }
    static void sleeping() throws Exception { Thread.sleep(Long.MAX_VALUE); }
    static void parked() { while (true) LockSupport.park(); }
    static void blocked() { synchronized (MONITOR) { sink++; } }
    static void accepting() throws Exception { listen().accept(); }

    static void waiting() throws Exception {
        Object lock = new Object();
        synchronized (lock) {
            while (true) lock.wait();
        }
    }

    static void states(int millis) throws Exception {
        synchronized (MONITOR) {
            start("spinning", Waiters::spinning);
            start("sleeping", Waiters::sleeping);
            start("parked", Waiters::parked);
            start("waiting", Waiters::waiting);
            start("blocked", Waiters::blocked);
            start("accepting", Waiters::accepting);
            Thread.sleep(millis);
            System.exit(0);
        }
    }

    static Thread timeWaits(String name, int rounds, Task wait) {
        return start(name, () -> {
            for (int round = 0; round < rounds; round++) {
                for (int i = 0; i < 20_000; i++) sink++;
                long start = System.nanoTime();
                try {
                    wait.run();
                } catch (SocketTimeoutException expected) {
                    // the only way in which accept and read end here
                }
                // The JDK itself rounds some of these down to a millisecond.
                if (System.nanoTime() - start < (WAIT_MS - 2) * 1_000_000L) early.incrementAndGet();
            }
        });
    }

    static void early(int rounds) throws Exception {
        ServerSocket quiet = listen(), server = listen();
        Socket client = new Socket(server.getInetAddress(), server.getLocalPort());
        Selector selector = Selector.open();
        quiet.setSoTimeout(WAIT_MS);
        client.setSoTimeout(WAIT_MS);
        List<Thread> threads = new ArrayList<>();
        threads.add(timeWaits("accept", rounds, quiet::accept));
        threads.add(timeWaits("select", rounds, () -> selector.select(WAIT_MS)));
        threads.add(timeWaits("sleep", rounds, () -> Thread.sleep(WAIT_MS)));
        threads.add(timeWaits("read", rounds, () -> client.getInputStream().read()));
        for (Thread thread : threads) thread.join();
        server.close();
        System.out.println("early=" + early);
    }

    public static void main(String[] args) throws Exception {
        int amount = Integer.parseInt(args[1]);
        if (args[0].equals("states")) states(amount);
        if (args[0].equals("early")) early(amount);
        if (args[0].equals("crowd")) {
            for (int i = 0; i < amount; i++) start("parked", Waiters::parked);
            System.out.println("ready");
            while (System.in.read() >= 0) sink++;
        }
    }
}
