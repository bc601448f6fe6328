/** As the system class loader, holds the JVM for a second before it is wholly up. */
public class SlowLoader extends ClassLoader {
    public SlowLoader(ClassLoader parent) throws InterruptedException {
        super(parent);
        System.out.println("starting");
        Thread.sleep(1000);
    }

    public static void main(String[] args) throws Exception {
        Service.main(args);
    }
}
