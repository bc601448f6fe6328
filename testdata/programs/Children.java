/** Starts COUNT child processes, each of which lists its open files. */
public class Children {
    public static void main(String[] args) throws Exception {
        for (int i = Integer.parseInt(args[0]); i > 0; i--) {
            if (new ProcessBuilder("ls", "-l", "/proc/self/fd").inheritIO().start().waitFor() != 0) System.exit(1);
        }
    }
}
