package dev.steppe.benchmarks.load;

import java.net.CookieManager;
import java.net.http.HttpClient;
import java.net.http.HttpRequest;
import java.net.http.HttpResponse;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.UUID;
import java.util.function.Consumer;
import java.util.regex.Pattern;

/** Signs in to the dashboard, follows its links, and times one page of each kind. */
final class PageTimes {
  private static final int WARM_UP = 10;
  private static final int TIMED = 20;
  private static final Pattern LINK = Pattern.compile("href=\"(/ui(?!/assets)[^\"#]*)");
  private static final Pattern CSRF = Pattern.compile("name=\"_csrf\" value=\"([^\"]+)\"");

  /** A simulated node has no files and no terminal. */
  private static final Pattern ON_A_NODE = Pattern.compile(".*/(files|terminal)\\b.*");

  private final Server server;
  private final String key = UUID.randomUUID().toString();
  private final HttpClient browser =
      HttpClient.newBuilder().cookieHandler(new CookieManager()).build();

  PageTimes(Server server) {
    this.server = server;
  }

  void run(Consumer<String> say) {
    signIn();
    Deque<String> found =
        new ArrayDeque<>(
            List.of(
                "/ui",
                "/ui/search?q=job-1",
                "/ui/jobs?status=with+problems",
                "/ui/services?search=job"));
    found.add("/ui/timeline?job=%s@default".formatted(Workload.jobId(1)));
    found.add("/ui/drain?deadline=1h&node=" + server.api().nodes().list().get().getFirst().id());
    Set<String> kinds = new HashSet<>();
    while (!found.isEmpty()) {
      String path = found.remove();
      if (!ON_A_NODE.matcher(path).matches() && kinds.add(kindOf(path))) {
        for (int i = 0; i < WARM_UP; i++) {
          LINK.matcher(get(path))
              .results()
              .map(link -> link.group(1).replace("&amp;", "&"))
              .distinct()
              .forEach(found::add);
        }
        var latencies = new Latencies();
        for (int i = 0; i < TIMED; i++) {
          latencies.time(() -> get(path));
        }
        say.accept("%s: %s".formatted(kindOf(path), latencies.describe()));
      }
    }
  }

  private static String kindOf(String path) {
    return path.replaceAll("[0-9a-f]{8}-[0-9a-f-]{27}", "ID").replaceAll("\\d+", "N");
  }

  private void signIn() {
    String csrf = CSRF.matcher(get("/ui/sign-in")).results().findFirst().orElseThrow().group(1);
    String form = "token=%s&_key=%s&_csrf=%s".formatted(server.token(), key, csrf);
    var answer =
        send(
            request("/ui/sign-in")
                .header("Content-Type", "application/x-www-form-urlencoded")
                .POST(HttpRequest.BodyPublishers.ofString(form)));
    LoadFailure.unless(
        answer.statusCode() == 303, "Signing in was answered with " + answer.statusCode());
  }

  private String get(String path) {
    HttpResponse<String> answer = send(request(path));
    LoadFailure.unless(
        answer.statusCode() == 200 && !answer.body().contains("open.js"),
        "%s was answered with %d".formatted(path, answer.statusCode()));
    return answer.body();
  }

  private HttpRequest.Builder request(String path) {
    return HttpRequest.newBuilder(server.address().resolve(path)).header("Steppe-Key", key);
  }

  private HttpResponse<String> send(HttpRequest.Builder request) {
    return browser.sendAsync(request.build(), HttpResponse.BodyHandlers.ofString()).join();
  }
}
