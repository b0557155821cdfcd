import java.net.HttpURLConnection;
import java.net.URI;

/** Posts to each URL, and prints the status. */
class Post {
    public static void main(String[] urls) throws Exception {
        for (String url : urls) {
            var connection = (HttpURLConnection) URI.create(url).toURL().openConnection();
            connection.setRequestMethod("POST");
            connection.setDoOutput(true);
            connection.getOutputStream().close();
            System.out.println(connection.getResponseCode());
        }
    }
}
