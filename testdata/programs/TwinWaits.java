/**
 * Waits in two methods whose frames are the same size: first long in one, with work in between as in
 * a pool's thread, and then in each by turns. It prints the time that it spent in the second.
 */
public class TwinWaits {
    static void usual(int millis) throws InterruptedException { Thread.sleep(millis); }
    static void other(int millis) throws InterruptedException { Thread.sleep(millis); }

    public static void main(String[] args) throws InterruptedException {
        long spent = 0;
        for (int i = 0; i < 60; i++) {
            usual(70);
            long start = System.nanoTime();
            if (i < 45) {
                while (System.nanoTime() < start + 5000000) {}
            } else {
                other(70);
                spent += System.nanoTime() - start;
            }
        }
        System.out.println(spent);
    }
}
