/**
 * Does little but call, so that most samples land in a prologue, an epilogue or a stub. The calls
 * always go step0, step1 ... step7 and round again, so a missing or extra frame shows in any stack.
 *
 * Usage: CallLadder MILLIS [virtual]
 */
public class CallLadder {
    interface Rung { long step3(int left); }
    static class Low implements Rung { public long step3(int left) { return step4(left - 1); } }
    static class Middle implements Rung { public long step3(int left) { return step4(left - 1) + 1; } }
    static class High implements Rung { public long step3(int left) { return step4(left - 1) * 3; } }

    static final Rung[] RUNGS = {new Low(), new Middle(), new High()};
    static final int[] FROM = new int[64], TO = new int[64];
    static final Object[] THINGS = {"text", 1, new Low()};
    static volatile boolean stop;
    static int turn;
    static long sink;

    static long step0(int left) { return left <= 0 ? 1 : step1(left - 1) + 1; }
    static long step1(int left) { return left <= 0 ? System.nanoTime() : step2(left - 1, 1, 2, 3, 4, 5, 6, 7); }

    static long step2(int left, long a, long b, long c, long d, long e, long f, long g) {
        return left <= 0 ? a : RUNGS[turn++ % 3].step3(left - 1) + b * c + d * e + f * g;
    }

    static long step4(int left) {
        System.arraycopy(FROM, 0, TO, 0, left & 63);
        return left <= 0 ? 2 : step5(left - 1);
    }

    static long step5(int left) {
        return left <= 0 ? (THINGS[(turn & 0xffff) % 3] instanceof Comparable ? 1 : 0) : step6(left - 1);
    }

    static synchronized long step6(int left) { return left <= 0 ? new int[8].length : step7(left - 1); }
    static long step7(int left) { return left <= 0 ? 3 : step0(left - 1) + 1; }

    static void climb() {
        for (int i = 0; !stop; i++) {
            turn &= 0xffff;
            sink += step0(i % 41);
        }
    }

    public static void main(String[] args) throws Exception {
        Thread climber = new Thread(CallLadder::climb, "climber");
        if (args.length > 1) {
            Runnable climb = CallLadder::climb;
            climber = (Thread) Thread.class.getMethod("startVirtualThread", Runnable.class).invoke(null, climb);
        } else {
            climber.start();
        }
        Thread.sleep(Integer.parseInt(args[0]));
        stop = true;
        climber.join();
        System.out.println("thread=" + climber.getId());
    }
}
