/** Creates COUNT exceptions, each on a stack of about 25 frames that no other had. */
public class FreshStacks {
    static final int LEVELS = 20;
    static volatile Object sink;

    static void left(int path, int level) {
        if (level == LEVELS) sink = new IllegalStateException("no such order");
        else if ((path >> level & 1) == 0) left(path, level + 1);
        else right(path, level + 1);
    }

    static void right(int path, int level) {
        if (level == LEVELS) sink = new IllegalStateException("no such order");
        else if ((path >> level & 1) == 0) left(path, level + 1);
        else right(path, level + 1);
    }

    public static void main(String[] args) {
        for (int path = Integer.parseInt(args[0]); path > 0; path--) left(path, 0);
    }
}
