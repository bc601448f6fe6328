import java.io.ByteArrayOutputStream;
import java.io.InputStream;
import java.nio.charset.StandardCharsets;

/** Defines COUNT classes of different names, and has each create one exception. */
public class GeneratedClasses extends ClassLoader {
    public static class Number0000000 implements Runnable {
        static volatile Object sink;

        public void run() {
            sink = new IllegalStateException();
        }
    }

    public static void main(String[] args) throws Exception {
        ByteArrayOutputStream out = new ByteArrayOutputStream();
        try (InputStream in = GeneratedClasses.class.getResourceAsStream("GeneratedClasses$Number0000000.class")) {
            for (int b; (b = in.read()) >= 0; ) out.write(b);
        }
        String template = out.toString("ISO-8859-1");
        GeneratedClasses loader = new GeneratedClasses();
        for (int i = Integer.parseInt(args[0]); i > 0; i--) {
            String name = "Number" + Integer.toString(10_000_000 + i).substring(1);
            byte[] bytes = template.replace("Number0000000", name).getBytes(StandardCharsets.ISO_8859_1);
            ((Runnable) loader.defineClass(null, bytes, 0, bytes.length).getConstructor().newInstance()).run();
        }
    }
}
