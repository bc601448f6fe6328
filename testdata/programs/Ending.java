/**
 * Creates exceptions for MILLIS, prints how many, and ends with status 3 by "exit" or "halt", with 0
 * by "return", or by "wait" only when signalled.
 */
public class Ending {
    static class Counted extends Exception {
        Counted(String message) { super(message); }
    }

    static volatile Object sink;

    public static void main(String[] args) throws InterruptedException {
        int count = 0, pauseMillis = Integer.getInteger("pause", 0);
        for (long end = System.nanoTime() + Long.parseLong(args[1]) * 1_000_000; System.nanoTime() < end; ) {
            sink = new Counted("a message that never repeats, and so fills the file quickly: " + count++);
            if (pauseMillis > 0) Thread.sleep(pauseMillis);
        }
        System.out.println("count=" + count);
        if (args[0].equals("exit")) System.exit(3);
        if (args[0].equals("halt")) Runtime.getRuntime().halt(3);
        if (args[0].equals("wait")) Thread.sleep(Long.MAX_VALUE);
    }
}
