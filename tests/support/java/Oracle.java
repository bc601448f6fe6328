import java.io.BufferedReader;
import java.io.File;
import java.io.IOException;
import java.io.InputStreamReader;
import java.util.Arrays;
import java.util.List;
import java.util.Map;

/** Answers each line "verb TAB file TAB arguments" of standard input with one line of JSON. */
abstract class Oracle {
    abstract Object answer(String verb, File file, List<String> arguments) throws Exception;

    final void serve() throws IOException {
        BufferedReader in = new BufferedReader(new InputStreamReader(System.in, "UTF-8"));
        for (String line; (line = in.readLine()) != null; ) {
            List<String> words = Arrays.asList(line.split("\t"));
            StringBuilder out = new StringBuilder();
            try {
                Object value = answer(words.get(0), new File(words.get(1)), words.subList(2, words.size()));
                json(out.append("{\"value\":"), value);
            } catch (Throwable t) {
                t.printStackTrace();
                json(out.append("{\"error\":"), t.toString());
            }
            System.out.println(out.append('}'));
        }
        System.exit(0); // JMC's worker threads linger.
    }

    private static void json(StringBuilder out, Object value) {
        String separator = "";
        if (value instanceof Map) {
            out.append('{');
            for (Map.Entry<?, ?> entry : ((Map<?, ?>) value).entrySet()) {
                json(out.append(separator), entry.getKey());
                json(out.append(':'), entry.getValue());
                separator = ",";
            }
            out.append('}');
        } else if (value instanceof List) {
            out.append('[');
            for (Object element : (List<?>) value) {
                json(out.append(separator), element);
                separator = ",";
            }
            out.append(']');
        } else if (value instanceof String || value instanceof Character) {
            out.append('"');
            for (char c : value.toString().toCharArray()) {
                if (c < ' ' || c > '~' || c == '"' || c == '\\') out.append(String.format("\\u%04x", (int) c));
                else out.append(c);
            }
            out.append('"');
        } else {
            out.append(value);
        }
    }
}
