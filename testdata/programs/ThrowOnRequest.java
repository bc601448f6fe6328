import java.io.BufferedReader;
import java.io.IOException;
import java.io.InputStreamReader;

/** Throws and catches one exception for each line of standard input. */
public final class ThrowOnRequest {
    public static void main(String[] args) throws IOException {
        BufferedReader input = new BufferedReader(new InputStreamReader(System.in));
        for (String line; (line = input.readLine()) != null; ) {
            try {
                throw new IllegalStateException("request " + line);
            } catch (IllegalStateException e) {
                System.out.println("threw " + line);
            }
        }
    }
}
