import java.io.BufferedReader;
import java.io.InputStreamReader;
import java.lang.management.ManagementFactory;
import java.nio.file.NoSuchFileException;
import java.util.TreeMap;
import javax.management.ObjectName;

/**
 * Warms up and prints "ready". For each line of input it then creates 100 exceptions of two kinds,
 * and prints how many methods have compiled code.
 */
public class BusyService {
    static class Refusal extends Exception {}

    static volatile Object sink;

    static void refuse(int times) {
        for (int i = 0; i < times; i++) {
            sink = new Refusal();
            sink = new NoSuchFileException("ledger");
        }
    }

    static int compiledMethods() throws Exception {
        Object list = ManagementFactory.getPlatformMBeanServer().invoke(
                new ObjectName("com.sun.management:type=DiagnosticCommand"), "compilerCodelist", null, null);
        int inUse = 0;
        for (String line : list.toString().split("\n")) if (line.split(" ")[2].equals("0")) inUse++;
        return inUse;
    }

    public static void main(String[] args) throws Exception {
        refuse(30000);
        for (int i = 0; i < 20000; i++) sink = new TreeMap<String, String>().put(String.format("%x", i), "");
        boolean canList = !System.getProperty("java.version").startsWith("1.8");
        System.out.println("ready compiled=" + (canList ? compiledMethods() : 0));
        BufferedReader in = new BufferedReader(new InputStreamReader(System.in));
        while (in.readLine() != null) {
            refuse(100);
            System.out.println("done compiled=" + (canList ? compiledMethods() : 0));
        }
    }
}
