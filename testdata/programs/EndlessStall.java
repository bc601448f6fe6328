/** Under -Xbatch, waits a minute or more for a safepoint, if C2 leaves polls out of counted loops. */
public class EndlessStall {
    static volatile int sink;

    static int countedLoop(int n) {
        int sum = 1;
        for (int i = 1; i < n; i++) sum += (sum | 0x40000000) % i % i % i % i % i % i % i % i;
        return sum;
    }

    public static void main(String[] args) throws Exception {
        for (int i = 0; i < 50_000; i++) sink = countedLoop(20);
        new Thread(() -> sink = countedLoop(Integer.MAX_VALUE - 100), "culprit").start();
        while (true) {
            Thread.sleep(50);
            Thread.getAllStackTraces();
        }
    }
}
