package shop;

import java.io.IOException;
import java.io.OutputStream;
import java.net.HttpURLConnection;
import java.net.URI;
import java.util.List;
import java.util.Map;
import org.springframework.boot.SpringApplication;
import org.springframework.boot.autoconfigure.SpringBootApplication;
import org.springframework.http.HttpStatus;
import org.springframework.web.bind.annotation.ExceptionHandler;
import org.springframework.web.bind.annotation.GetMapping;
import org.springframework.web.bind.annotation.PathVariable;
import org.springframework.web.bind.annotation.ResponseStatus;
import org.springframework.web.bind.annotation.RestController;

/**
 * A small web application on loopback. It asks itself for orders 1 to 20, of which every fifth is
 * missing, and exits. Given "serve", it instead runs until its standard input closes.
 */
@SpringBootApplication
@RestController
public class Shop {
    record Order(int id, String customer, List<String> items) {}

    static class NoSuchOrder extends RuntimeException {
        NoSuchOrder(int id) {
            super("no order " + id);
        }
    }

    @GetMapping("/orders/{id}")
    Order order(@PathVariable int id) {
        if (id % 5 == 0) throw new NoSuchOrder(id);
        return new Order(id, "customer-" + id % 7, List.of("tea", "milk"));
    }

    @ExceptionHandler
    @ResponseStatus(HttpStatus.NOT_FOUND)
    String missing(NoSuchOrder e) {
        return e.getMessage();
    }

    public static void main(String[] args) throws IOException {
        SpringApplication application = new SpringApplication(Shop.class);
        application.setDefaultProperties(Map.of("server.address", "127.0.0.1", "server.port", "0"));
        try (var context = application.run()) {
            String port = context.getEnvironment().getProperty("local.server.port");
            System.out.println("ready on " + port);
            if (List.of(args).contains("serve")) {
                System.in.transferTo(OutputStream.nullOutputStream());
                return;
            }
            for (int id = 1; id <= 20; id++) {
                var url = URI.create("http://127.0.0.1:" + port + "/orders/" + id).toURL();
                var connection = (HttpURLConnection) url.openConnection();
                connection.getResponseCode();
                connection.disconnect();
            }
        }
    }
}
