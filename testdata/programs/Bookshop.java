package com.shop;

import java.util.concurrent.CountDownLatch;

/**
 * A program with one of each trouble that the viewer must point at.
 * Run it with -XX:+UseSerialGC, whose compiled counted loops have no safepoint poll, and -Xbatch.
 *
 * With "live" it only rejects as many orders as each byte on its standard input says.
 */
public class Bookshop {
    static volatile int sink;
    static volatile boolean done;

    public static void main(String[] args) throws Exception {
        if (args.length > 0) {
            for (int digit; (digit = System.in.read()) >= 0; ) takeOrders(Math.max(digit - '0', 0));
            return;
        }
        Router.learnRoutes();
        sink = Parser.expr(2500);
        Thread clerk = new Thread(() -> takeOrders(200), "clerk");
        clerk.start();
        clerk.join();
        for (int i = 0; i < 7; i++) Stock.reserve("\u672c\u5c4b cafe\u0301 \u001b]2;hijacked\u0007\u001b[2J<script>alert(1)</script>");
        Index.rebuildDuringCollection();
    }

    static void takeOrders(int count) {
        for (int i = 0; i < count; i++) Order.parse("order-" + i);
    }
}

class Order {
    static void parse(String quantity) {
        try {
            Bookshop.sink = Integer.parseInt(quantity); // throws most
        } catch (NumberFormatException expected) {
            Bookshop.sink++;
        }
    }
}

class Stock {
    static void reserve(String title) {
        try {
            throw new IllegalStateException(title);
        } catch (IllegalStateException expected) {
            Bookshop.sink++;
        }
    }
}

class Parser {
    static int expr(int nesting) throws InterruptedException {
        if (nesting == 0) Thread.sleep(300);
        return nesting == 0 ? 0 : term(nesting) + 1;
    }

    static int term(int nesting) throws InterruptedException {
        return expr(nesting - 1) + 1;
    }
}

/** Each new route takes a branch that the compiled code has left out. */
class Router {
    static int match(int route) {
        int cost = 0;
        if (route == 1) cost += 3;
        if (route == 2) cost += 5;
        if (route == 3) cost += 7;
        if (route == 4) cost += 11;
        if (route == 5) cost += 13;
        if (route == 6) cost += 17;
        if (route == 7) cost += 19;
        if (route == 8) cost += 23;
        if (route == 9) cost += 29;
        if (route == 10) cost += 31;
        if (route == 11) cost += 37;
        if (route == 12) cost += 41;
        return cost;
    }

    static void learnRoutes() throws Exception {
        // Through reflection, so that no caller inlines it and takes the traps for it.
        java.lang.reflect.Method match = Router.class.getDeclaredMethod("match", int.class);
        for (int route = 0; route <= 12; route++) {
            for (int i = 0; i < 30_000; i++) Bookshop.sink = (Integer) match.invoke(null, route);
            Thread.sleep(60);
        }
    }
}

class Index {
    static int checksum(int length) {
        int sum = 1;
        for (int i = 1; i < length; i++) sum += (sum | 0x40000000) % i;
        return sum;
    }

    static void rebuildDuringCollection() throws InterruptedException {
        for (int i = 0; i < 40_000; i++) Bookshop.sink = checksum(100);
        CountDownLatch started = new CountDownLatch(1);
        Thread indexer = new Thread(() -> {
            started.countDown();
            while (!Bookshop.done) Bookshop.sink = checksum(80_000_000);
        }, "indexer");
        indexer.start();
        started.await();
        for (int attempt = 0; attempt < 20 && !Bookshop.done; attempt++) {
            Thread.sleep(20);
            long start = System.nanoTime();
            System.gc();
            Bookshop.done = System.nanoTime() - start > 150_000_000;
        }
        Bookshop.done = true;
        indexer.join();
    }
}
