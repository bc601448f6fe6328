/** Has the JVM throw at two sites until compiled code reuses one object; prints how many were new. */
public class HotImplicit {
    static int zero;
    static int[] nothing;

    static int divide() { return 1 / zero; }

    static int measure() { return nothing.length; }

    static int refuse() { throw new ClassCastException("made by the program"); }

    public static void main(String[] args) {
        int[] created = new int[3];
        for (int i = 0; i < 3 * 20000; i++) {
            try {
                zero = i % 3 == 0 ? divide() : i % 3 == 1 ? measure() : refuse();
            } catch (RuntimeException e) {
                if (e.getStackTrace().length > 0) created[i % 3]++;
            }
        }
        System.out.println("ArithmeticException=" + created[0] + " NullPointerException=" + created[1]
                + " ClassCastException=" + created[2]);
    }
}
