import java.io.BufferedReader;
import java.io.IOException;
import java.io.InputStreamReader;

/** Prints "ready". For each number on standard input, creates that many Refusals and prints "done". */
public class Service {
    static class Refusal extends Exception {}

    static volatile Object sink;

    public static void main(String[] args) throws IOException {
        BufferedReader in = new BufferedReader(new InputStreamReader(System.in));
        System.out.println("ready");
        for (String line; (line = in.readLine()) != null; ) {
            for (int i = Integer.parseInt(line); i > 0; i--) sink = new Refusal();
            System.out.println("done");
        }
    }
}
