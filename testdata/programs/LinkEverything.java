import java.io.File;
import java.net.URI;
import java.net.URL;
import java.net.URLClassLoader;
import java.nio.file.FileSystems;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.jar.JarFile;
import java.util.stream.Stream;

/**
 * Has the JVM verify every class of the given jars, or else of the JDK; run it with
 * -Xverify:all. Prints each class that is refused, and how many were linked.
 *
 * Usage: LinkEverything [JAR...]
 */
public class LinkEverything {
    static void addJar(File jar, List<String> files) throws Exception {
        try (JarFile opened = new JarFile(jar)) {
            opened.stream().forEach(entry -> files.add(entry.getName()));
        }
    }

    static void addJdk(List<String> files) throws Exception {
        File runtime = new File(System.getProperty("java.home"), "lib/rt.jar");
        if (runtime.exists()) {
            addJar(runtime, files);
            return;
        }
        try (Stream<Path> paths = Files.walk(FileSystems.getFileSystem(URI.create("jrt:/")).getPath("/modules"))) {
            paths.filter(path -> path.getNameCount() > 2)
                    .forEach(path -> files.add(path.subpath(2, path.getNameCount()).toString()));
        }
    }

    public static void main(String[] args) throws Exception {
        List<String> files = new ArrayList<>();
        URL[] jars = new URL[args.length];
        for (int i = 0; i < args.length; i++) {
            jars[i] = new File(args[i]).toURI().toURL();
            addJar(new File(args[i]), files);
        }
        if (jars.length == 0) addJdk(files);
        files.removeIf(file -> !file.endsWith(".class") || file.contains("-"));

        ClassLoader loader = new URLClassLoader(jars);
        int linked = 0;
        for (String file : files) {
            String name = file.replaceAll("\\.class$", "").replace('/', '.');
            try {
                Class.forName(name, false, loader).getDeclaredConstructors();
                linked++;
            } catch (VerifyError | ClassFormatError e) {
                System.out.println("refused " + name + ": " + e);
            } catch (ClassNotFoundException | LinkageError absentDependency) {
            }
        }
        System.out.println("linked=" + linked + " of=" + files.size());
    }
}
