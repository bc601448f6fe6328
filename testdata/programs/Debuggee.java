import java.io.BufferedReader;
import java.io.InputStreamReader;
import java.net.URL;
import java.net.URLClassLoader;

/**
 * Gives a debugger compiled code to look at, printing "ready" at each stage.
 *
 * <pre>
 * Debuggee calls    makes small calls for ever
 * Debuggee deopt    waits for input beneath a frame of assumes() that has been deoptimized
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

    static class Shape {
        int sides() {
            return 0;
        }
    }

    static class Square extends Shape {
        int sides() {
            return 4;
        }
    }

    /** Compiled while Shape has no subclass. */
    static int assumes(Shape shape) throws Exception {
        int before = shape.sides();
        loadsAndWaits();
        return before + shape.sides();
    }

    static void loadsAndWaits() throws Exception {
        kept = Class.forName("Debuggee$Square");
        System.out.println("ready");
        System.in.read();
    }

    static int fibonacci(int n) {
        return n < 2 ? n : fibonacci(n - 1) + fibonacci(n - 2);
    }

    static void runVictim() throws Exception {
        URL[] path = {Debuggee.class.getProtectionDomain().getCodeSource().getLocation()};
        Class<?> loaded = new URLClassLoader(path, null).loadClass("Debuggee$Victim");
        Object victim = loaded.getConstructor().newInstance();
        ((Runnable) victim).run();
        kept = victim;
    }

    public static void main(String[] arguments) throws Exception {
        if (arguments[0].equals("calls")) {
            fibonacci(20);
            System.out.println("ready");
            fibonacci(100);
        }
        if (arguments[0].equals("deopt")) {
            assumes(new Shape());
            return;
        }
        runVictim();
        BufferedReader input = new BufferedReader(new InputStreamReader(System.in));
        for (System.out.println("ready"); input.readLine() != null; System.out.println("ready")) {
            kept = null;
            System.gc();
            fibonacci(1); // JDK 8 reports freed code along with its next compilation
        }
    }
}
