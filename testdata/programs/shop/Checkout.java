package shop;

/** Throws from two packages, rethrows, and leaves one exception uncaught in a thread of its own. */
public class Checkout {
    static class Declined extends Exception {
        Declined(String message) { super(message); }
    }

    static void charge() throws Declined {
        throw new Declined("card 4111");
    }

    static void retry() throws Declined {
        try {
            charge();
        } catch (Declined e) {
            throw e;
        }
    }

    public static void main(String[] args) throws InterruptedException {
        try {
            retry();
        } catch (Declined e) {
            System.out.println("declined");
        }
        try {
            Integer.parseInt("twelve");
        } catch (NumberFormatException e) {
            System.out.println("not a number");
        }
        Thread doomed = new Thread(() -> { throw new UnsupportedOperationException("nobody catches"); });
        doomed.setUncaughtExceptionHandler((thread, e) -> System.out.println("uncaught"));
        doomed.start();
        doomed.join();
    }
}
