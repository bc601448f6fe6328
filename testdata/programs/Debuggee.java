import java.io.BufferedReader;
import java.io.InputStreamReader;
import java.net.URL;
import java.net.URLClassLoader;

/**
 * Gives a debugger compiled code to look at, printing "ready" at each stage.
 *
 * <pre>
 * Debuggee calls    makes small calls for ever
 * Debuggee unload   runs Victim in a loader of its own; drops it after a line of input
 * </pre>
 */
public class Debuggee {
    static volatile Object kept;

    public static class Victim implements Runnable {
        public void run() {
            kept = "ran";
        }
    }

    static int fibonacci(int n) {
        return n < 2 ? n : fibonacci(n - 1) + fibonacci(n - 2);
    }

    static void runVictim() throws Exception {
        URL[] path = {Debuggee.class.getProtectionDomain().getCodeSource().getLocation()};
        Object victim = new URLClassLoader(path, null).loadClass("Debuggee$Victim").getConstructor().newInstance();
        ((Runnable) victim).run();
        kept = victim;
    }

    public static void main(String[] arguments) throws Exception {
        if (arguments[0].equals("calls")) {
            fibonacci(20);
            System.out.println("ready");
            fibonacci(100);
        }
        runVictim();
        BufferedReader input = new BufferedReader(new InputStreamReader(System.in));
        for (System.out.println("ready"); input.readLine() != null; System.out.println("ready")) {
            kept = null;
            System.gc();
        }
    }
}
