package dev.steppe.agent;

import static dev.steppe.agent.TestAllocation.block;
import static dev.steppe.agent.TestAllocation.task;
import static dev.steppe.agent.TestNode.eventually;
import static dev.steppe.core.cluster.Report.Status.COMPLETE;
import static dev.steppe.core.cluster.Report.Status.FAILED;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import com.sun.net.httpserver.HttpExchange;
import com.sun.net.httpserver.HttpServer;
import com.sun.net.httpserver.HttpsConfigurator;
import com.sun.net.httpserver.HttpsServer;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.OutputStream;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Collections;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.Executors;
import org.apache.commons.compress.archivers.tar.TarArchiveEntry;
import org.apache.commons.compress.archivers.tar.TarArchiveOutputStream;
import org.apache.commons.compress.archivers.tar.TarConstants;
import org.apache.commons.compress.archivers.zip.ZipArchiveEntry;
import org.apache.commons.compress.archivers.zip.ZipArchiveOutputStream;
import org.apache.commons.compress.compressors.CompressorStreamFactory;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;
import org.junit.jupiter.api.io.TempDir;

class ArtifactsTest {
  private static final String NO_RESTART = block("restart", "attempts = 0");

  @RegisterExtension final TestNode node = new TestNode();
  @TempDir Path served;
  @TempDir Path outside;

  private final List<String> requests = new CopyOnWriteArrayList<>();
  private HttpServer web;
  private HttpServer mirror;

  @BeforeEach
  void serve() throws IOException {
    web = startServer();
    mirror = startServer();
  }

  @AfterEach
  void stopServing() {
    web.stop(0);
    mirror.stop(0);
  }

  @Test
  void filesAndArchivesOfEveryFormatArriveOnceWithTheirModesAndLinks() throws Exception {
    byte[] tar =
        tar("app/run.sh=echo ran", "app/again=>app/run.sh", "app/lib/link->../run.sh", "other=x");
    Files.write(served.resolve("a.tar"), tar);
    Files.write(served.resolve("a.tgz"), compress("gz", tar));
    Files.write(served.resolve("a.tar.xz"), compress("xz", tar));
    Files.write(served.resolve("blob"), compress("bzip2", tar));
    Files.write(served.resolve("one.gz"), compress("gz", "echo one".getBytes(UTF_8)));
    Files.write(served.resolve("a.zip"), zip("in/zip.txt", "zipped\n", 0100644));
    Files.writeString(served.resolve("t.sh"), "hello");
    String script =
        "local/app/run.sh; x/again; ../alloc/b/app/lib/link; local/one; local/named; cat local/in/zip.txt;"
            + " ls x local/kept; cat local/t.sh; echo; test -e seen || { touch seen; exit 1; }";

    var allocation =
        node.runBatch(
            task(
                "t",
                script,
                block("restart", "attempts = 1", "delay = '1ms'"),
                artifact("/a.tgz"),
                artifact("/a.tar.xz//app", "destination = 'x'"),
                artifact("/blob?archive=tar.bz2", "destination = '${NOMAD_ALLOC_DIR}/b'"),
                artifact("/one.gz"),
                artifact("/one.gz", "mode = 'file'", "destination = 'local/named'"),
                artifact("/a.zip"),
                artifact(
                    "/a.tar", "destination = 'local/kept'", block("options", "archive = false")),
                artifact("/${NOMAD_TASK_NAME}.sh?checksum=md5:5d41402abc4b2a76b9719d911017c592")));

    List<String> once =
        List.of(
            "ran",
            "ran",
            "ran",
            "one",
            "one",
            "zipped",
            "local/kept:",
            "a.tar",
            "",
            "x:",
            "again",
            "lib",
            "run.sh",
            "hello");
    assertThat(allocation.await(COMPLETE).output("t"))
        .isEqualTo(Collections.nCopies(2, once).stream().flatMap(List::stream).toList());
    assertThat(requests).hasSize(8).noneMatch(request -> request.contains("?"));
    assertThat(Files.getAttribute(allocation.file("t/local/app/run.sh"), "unix:mode"))
        .isEqualTo(0100755);
  }

  @Test
  void headersAndPasswordsGoToTheNamedServerAloneAndNeverIntoEvents() throws Exception {
    Files.writeString(served.resolve("file"), "x");
    String withLogin = url(web).replace("//", "//me:s3cret@");

    var moved =
        fetch(artifact("/moved?sig=a%2Fb", block("headers", "X-Token = '${NOMAD_TASK_NAME}oken'")));
    moved.await(COMPLETE);
    var missing = fetch(block("artifact", "source = '%s/none?token=s3cret'".formatted(withLogin)));

    assertThat(failure(missing))
        .isEqualTo(
            "Cannot download the artifact %s/none: the server answered with status 404"
                .formatted(url(web)));
    assertThat(requests)
        .containsExactly(
            "/moved?sig=a%2Fb token null",
            "/file null null", "/none?token=s3cret null Basic bWU6czNjcmV0");
  }

  @Test
  void anUntrustedCertificateIsRefusedUnlessInsecureAndHttpsNeverFallsBackToHttp()
      throws Exception {
    var https =
        HttpsServer.create(
            new InetSocketAddress(InetAddress.ofLiteral("127.0.0.1"), 0), 0, "/", this::answer);
    https.setHttpsConfigurator(new HttpsConfigurator(SelfSigned.in(outside)));
    https.start();
    Files.writeString(served.resolve("file"), "x");
    String source = "source = '" + url(https).replace("http", "https") + "/%s'";
    try {
      assertThat(failure(fetch(block("artifact", source.formatted("file")))))
          .contains("certification path");
      assertThat(
              fetch(block("artifact", source.formatted("file"), "insecure = true"))
                  .await(COMPLETE)
                  .file("t/local/file"))
          .hasContent("x");
      assertThat(failure(fetch(block("artifact", source.formatted("moved"), "insecure = true"))))
          .contains("redirects from https to http");
    } finally {
      https.stop(0);
    }
  }

  @Test
  void nothingInAnArchiveReachesOutsideOrPassesALimit() throws Exception {
    node.set("steppe.agent.artifact.max-size", "100KB").set("steppe.agent.artifact.max-files", 3);
    Files.writeString(outside.resolve("secret"), "mine");
    Map<String, String> refusals = new LinkedHashMap<>();
    refusals.put(offer("up.tar", tar("../../../made=x")), "leads outside its destination");
    refusals.put(offer("absolute.tar", tar(outside + "/made=x")), "leads outside its destination");
    refusals.put(
        offer("link.tar", tar("out->" + outside, "out/made=x")), "may lead outside the allocation");
    refusals.put(
        offer("climb.tar", tar("out->../../..", "out/made=x")), "may lead outside the allocation");
    refusals.put(
        offer("chain.tar", tar("top->../..", "out->top/..")), "may lead outside the allocation");
    refusals.put(
        offer("hard.tar", tar("copy=>" + outside + "/secret")), "leads outside its destination");
    refusals.put(
        offer("logs.tar", tar("logs->../../alloc/logs", "logs/t.stdout.0=x")), "among its logs");
    refusals.put(
        offer("link.zip", zip("out", outside.toString(), 0120777)),
        "may lead outside the allocation");
    refusals.put(offer("many.tar", tar("a=", "b=", "c=", "d=")), "limit of 3 files");
    refusals.put(offer("bomb.gz", compress("gz", new byte[1_000_000])), "limit of 102400 bytes");
    refusals.put(offer("big", new byte[200_000]), "limit of 102400 bytes");
    refusals.put(artifact("/up.tar?checksum=sha1:" + "0".repeat(40)), "its sha1 checksum is");
    Map<TestAllocation, String> started = new HashMap<>();
    refusals.forEach((artifact, reason) -> started.put(fetch(artifact), reason));
    started.put(
        node.runBatch(
            task(
                    "first",
                    "ln -s %s ../alloc/out".formatted(outside),
                    block("lifecycle", "hook = 'prestart'"))
                + task("t", "true", offer("fine", new byte[1], "destination = '../alloc/out'"))),
        "leads outside the allocation's folder");

    started.forEach((allocation, reason) -> assertThat(failure(allocation)).contains(reason));
    assertThat(outside.toFile().list()).containsExactly("secret");
  }

  @Test
  void aStalledDownloadIsCalledOffByAStopAndGivenUpAtTheLimit() {
    var stopped = fetch(artifact("/stall"));
    eventually().until(() -> !requests.isEmpty());
    assertThat(stopped.stop().await(COMPLETE).eventTypes("t"))
        .contains("Downloading Artifacts")
        .doesNotContain("Started", "Setup Failure");

    node.closeAgent();
    node.set("steppe.agent.artifact.timeout", "500ms").startAgent();
    assertThat(failure(fetch(artifact("/stall")))).contains("took longer than the node's limit");
  }

  @Test
  void aRepositoryIsClonedAtItsRefWithoutKeepingItsPassword() throws Exception {
    String commit = "git add -A; git -c user.name=t -c user.email=t@example.com commit -qm next";
    String build =
        "git init -q work; cd work; mkdir site; echo one >site/page; %s; git tag v1; echo two >site/page; %s;"
                .formatted(commit, commit)
            + " git clone -q --bare . ../repo.git; git -C ../repo.git update-server-info";
    assertThat(new ProcessBuilder("sh", "-ec", build).directory(served.toFile()).start().waitFor())
        .isZero();
    String source = "source = 'git::" + url(web).replace("//", "//me:s3cret@") + "/repo.git%s'";

    var allocation =
        node.runBatch(
            task(
                "t",
                "cat local/site/page old/page; grep -r s3cret local; :",
                NO_RESTART,
                block("artifact", source.formatted("")),
                block("artifact", source.formatted("//site?ref=v1"), "destination = 'old'")));

    assertThat(allocation.await(COMPLETE).output("t")).containsExactly("two", "one");
    assertThat(requests).allMatch(request -> request.endsWith("Basic bWU6czNjcmV0"));
    assertThat(failure(fetch(block("artifact", source.formatted("?ref=nope")))))
        .contains("git checkout failed", "nope")
        .doesNotContain("s3cret");
  }

  private TestAllocation fetch(String artifact) {
    return node.runBatch(task("t", "true", NO_RESTART, artifact));
  }

  private static String failure(TestAllocation allocation) {
    return allocation.await(FAILED).event("t", "Setup Failure").message();
  }

  private String offer(String name, byte[] content, String... lines) throws IOException {
    Files.write(served.resolve(name), content);
    return artifact("/" + name, lines);
  }

  private String artifact(String path, String... lines) {
    return block("artifact", "source = '" + url(web) + path + "'", String.join("\n", lines));
  }

  private static String url(HttpServer server) {
    return "http://127.0.0.1:" + server.getAddress().getPort();
  }

  private HttpServer startServer() throws IOException {
    var server = HttpServer.create(new InetSocketAddress(InetAddress.ofLiteral("127.0.0.1"), 0), 0);
    server.setExecutor(Executors.newVirtualThreadPerTaskExecutor());
    server.createContext("/", this::answer).getServer().start();
    return server;
  }

  private void answer(HttpExchange http) throws IOException {
    var headers = http.getRequestHeaders();
    requests.add(
        http.getRequestURI()
            + " "
            + headers.getFirst("X-Token")
            + " "
            + headers.getFirst("Authorization"));
    String name = http.getRequestURI().getPath().substring(1);
    if (name.equals("stall")) {
      http.sendResponseHeaders(200, 0);
      http.getResponseBody().flush();
      return;
    }
    try (http) {
      if (name.equals("moved")) {
        http.getResponseHeaders().set("Location", url(mirror) + "/file");
        http.sendResponseHeaders(302, -1);
      } else if (Files.isRegularFile(served.resolve(name))) {
        http.sendResponseHeaders(200, 0);
        Files.copy(served.resolve(name), http.getResponseBody());
      } else {
        http.sendResponseHeaders(404, -1);
      }
    }
  }

  /**
   * Each entry is {@code name=content}, {@code name->target}, or for a hard link {@code
   * name=>target}.
   */
  private static byte[] tar(String... entries) throws IOException {
    var bytes = new ByteArrayOutputStream();
    try (var tar = new TarArchiveOutputStream(bytes)) {
      tar.setLongFileMode(TarArchiveOutputStream.LONGFILE_POSIX);
      for (String written : entries) {
        String[] closer = written.split("->|=>|=", 2);
        byte kind =
            written.contains("->")
                ? TarConstants.LF_SYMLINK
                : written.contains("=>") ? TarConstants.LF_LINK : TarConstants.LF_NORMAL;
        byte[] content = kind == TarConstants.LF_NORMAL ? closer[1].getBytes(UTF_8) : new byte[0];
        var entry = new TarArchiveEntry(closer[0], kind, true);
        entry.setLinkName(kind == TarConstants.LF_NORMAL ? "" : closer[1]);
        entry.setMode(04755);
        entry.setSize(content.length);
        tar.putArchiveEntry(entry);
        tar.write(content);
        tar.closeArchiveEntry();
      }
    }
    return bytes.toByteArray();
  }

  private static byte[] zip(String name, String content, int mode) throws IOException {
    var bytes = new ByteArrayOutputStream();
    try (var zip = new ZipArchiveOutputStream(bytes)) {
      var entry = new ZipArchiveEntry(name);
      entry.setUnixMode(mode);
      zip.putArchiveEntry(entry);
      zip.write(content.getBytes(UTF_8));
      zip.closeArchiveEntry();
    }
    return bytes.toByteArray();
  }

  private static byte[] compress(String format, byte[] content) throws IOException {
    var bytes = new ByteArrayOutputStream();
    try (OutputStream out =
        new CompressorStreamFactory().createCompressorOutputStream(format, bytes)) {
      out.write(content);
    }
    return bytes.toByteArray();
  }
}
