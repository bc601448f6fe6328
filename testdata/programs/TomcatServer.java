import java.io.IOException;
import java.net.HttpURLConnection;
import java.net.URL;
import javax.servlet.http.HttpServlet;
import javax.servlet.http.HttpServletRequest;
import javax.servlet.http.HttpServletResponse;
import org.apache.catalina.Context;
import org.apache.catalina.startup.Tomcat;

/** Starts Tomcat on loopback, sends it REQUESTS requests, of which every fifth is bad, and stops. */
public class TomcatServer {
    static class Square extends HttpServlet {
        @Override
        protected void doGet(HttpServletRequest request, HttpServletResponse response) throws IOException {
            try {
                int n = Integer.parseInt(request.getParameter("n"));
                response.getWriter().println(n * n);
            } catch (NumberFormatException e) {
                response.sendError(HttpServletResponse.SC_BAD_REQUEST);
            }
        }
    }

    public static void main(String[] args) throws Exception {
        Tomcat tomcat = new Tomcat();
        tomcat.setBaseDir("tomcat");
        tomcat.setPort(0);
        tomcat.getConnector().setProperty("address", "127.0.0.1");
        Context context = tomcat.addContext("", null);
        Tomcat.addServlet(context, "square", new Square());
        context.addServletMappingDecoded("/", "square");
        tomcat.start();
        int port = tomcat.getConnector().getLocalPort(), refused = 0;
        System.out.println("ready on " + port);
        for (int i = 0; i < Integer.parseInt(args[0]); i++) {
            URL url = new URL("http://127.0.0.1:" + port + "/?n=" + (i % 5 == 4 ? "five" : i));
            HttpURLConnection connection = (HttpURLConnection) url.openConnection();
            if (connection.getResponseCode() != HttpURLConnection.HTTP_OK) refused++;
            connection.disconnect();
        }
        System.out.println("refused=" + refused);
        tomcat.stop();
        tomcat.destroy();
    }
}
