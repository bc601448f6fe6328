import java.io.BufferedReader;
import java.io.InputStreamReader;
import java.net.URL;
import java.net.URLClassLoader;

/**
 * Prints "ready". Each line of standard input names a program, such as Deopts or VmOperations. It is
 * run in a new class loader, so that it starts cold, and then "done" is printed.
 */
public class Launcher {
    public static void main(String[] args) throws Exception {
        URL[] classes = {Launcher.class.getProtectionDomain().getCodeSource().getLocation()};
        BufferedReader in = new BufferedReader(new InputStreamReader(System.in));
        System.out.println("ready");
        for (String line; (line = in.readLine()) != null; ) {
            Class<?> program = new URLClassLoader(classes, null).loadClass(line);
            program.getMethod("main", String[].class).invoke(null, (Object) new String[0]);
            System.out.println("done");
        }
    }

    /** Only so that javac compiles them too. */
    static final Class<?>[] PROGRAMS = {Deopts.class, VmOperations.class};
}
