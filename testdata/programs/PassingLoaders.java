import java.net.URL;
import java.net.URLClassLoader;

/**
 * Loads one class in each of COUNT loaders, named 0, 1 and so on, and lets each be collected so that
 * the next can take its place. Needs JDK 11.
 */
public class PassingLoaders {
    static class Guest {}

    public static void main(String[] args) throws Exception {
        URL[] path = {PassingLoaders.class.getProtectionDomain().getCodeSource().getLocation()};
        for (int i = 0; i < Integer.parseInt(args[0]); i++) {
            new URLClassLoader(Integer.toString(i), path, null).loadClass("PassingLoaders$Guest");
            System.gc();
        }
    }
}
