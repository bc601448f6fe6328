import java.nio.file.Paths;
import java.util.SplittableRandom;
import jdk.jfr.*;

/** Records every kind of value and unit with Flight Recorder. Needs JDK 17. Usage: EveryValue FILE */
public final class EveryValue {
    @Name("demo.Values")
    @Label("Values")
    @Category({"Demo", "Odd Values"})
    static final class Values extends Event {
        boolean flag;
        byte tiny;
        char letter;
        short small;
        int medium;
        long large;
        float single;
        double real;
        String text;
        Class<?> type;
        Thread thread;
        @Unsigned int unsignedInt;
        @Unsigned long unsignedLong;
        @Timespan(Timespan.NANOSECONDS) long nanoseconds;
        @Timespan(Timespan.MICROSECONDS) int microseconds;
        @Timespan(Timespan.SECONDS) int seconds;
        @Timestamp(Timestamp.MILLISECONDS_SINCE_EPOCH) long when;
        @DataAmount(DataAmount.BYTES) long bytes;
        @DataAmount(DataAmount.BITS) long bits;
        @DataAmount(DataAmount.BYTES) @Frequency long rate;
        @Frequency int hertz;
        @MemoryAddress long address;
        @Percentage float share;
    }

    private static final long[] EDGES = {0, 1, -1, 999, 1000, 1023, 1024, 999_500_000, 59_960_000_000L,
        3_599_600_000_000L, Long.MIN_VALUE, Long.MAX_VALUE};
    private static final double[] REALS = {0, -0.0, 1, 0.001, 0.0001, 1e7, 9_999_999, 100, Double.NaN,
        Double.POSITIVE_INFINITY, Double.MAX_VALUE, Double.MIN_VALUE};
    private static final String[] TEXTS = {null, "", "a \"quoted\" /path\\", "\u00e9\u4e16\ud83d\ude00",
        "two\nlines", "long enough to be kept in the pool of strings"};
    private static final Class<?>[] TYPES = {null, String.class, int[][].class, Values[].class};

    public static void main(String[] args) throws Exception {
        SplittableRandom random = new SplittableRandom(1);
        try (Recording recording = new Recording()) {
            recording.start();
            for (int i = 0; i < 2000; i++) {
                long number = i < EDGES.length ? EDGES[i] : random.nextLong() >> random.nextInt(20, 64);
                Values event = new Values();
                event.flag = number % 2 == 0;
                event.tiny = (byte) number;
                event.letter = (char) ('a' + i % 26 + i % 2 * 0x400);
                event.small = (short) number;
                event.medium = event.unsignedInt = event.hertz = (int) number;
                event.microseconds = event.seconds = (int) number;
                event.large = event.unsignedLong = event.nanoseconds = event.address = number;
                event.bytes = event.bits = event.rate = number >> 8;
                event.when = random.nextLong(4_000_000_000L) * (i % 2 == 0 ? 1000 : 999);
                event.real = i < REALS.length ? REALS[i] : random.nextDouble() * number / 1000;
                event.single = (float) event.real;
                event.share = (float) random.nextDouble();
                event.text = TEXTS[i % TEXTS.length];
                event.type = TYPES[i % TYPES.length];
                event.thread = i % 2 == 0 ? Thread.currentThread() : null;
                event.commit();
            }
            recording.dump(Paths.get(args[0]));
        }
    }
}
