package dev.steppe.agent;

import static dev.steppe.agent.Containers.NO_RESTART;
import static dev.steppe.agent.TestAllocation.block;
import static dev.steppe.core.cluster.Report.Status.COMPLETE;
import static dev.steppe.core.cluster.Report.Status.RUNNING;
import static org.assertj.core.api.Assertions.assertThat;

import dev.steppe.core.cluster.Grant;
import dev.steppe.core.cluster.NodeProfile;
import dev.steppe.wire.protocol.Assignment;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.jar.JarEntry;
import java.util.jar.JarOutputStream;
import java.util.jar.Manifest;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;
import org.junit.jupiter.api.io.TempDir;

@Tag("sandbox")
class JavaDriverTest {
  @RegisterExtension final TestNode node = new TestNode();
  @TempDir Path volume;

  /** What the jar holds. */
  public static final class Program {
    private Program() {}

    public static void main(String[] arguments) throws InterruptedException {
      System.out.println(System.getProperty("greeting") + " " + List.of(arguments));
      System.out.println(Runtime.getRuntime().maxMemory() >> 20);
      Runtime.getRuntime()
          .addShutdownHook(Thread.ofPlatform().unstarted(() -> System.out.println("bye")));
      Thread.sleep(arguments.length == 0 ? 0 : 600_000);
    }
  }

  @Test
  void aJarRunsLogsTakesACommandOutlivesItsAgentAndStops() throws Exception {
    writeJar();
    node.set("steppe.agent.java-home", System.getProperty("java.home"));
    node.set("steppe.agent.host-volumes[app]", volume.toString());
    node.openToOtherUsers();
    String options = "jvm_options = ['-Dgreeting=${NOMAD_TASK_NAME}', '-XX:TieredStopAtLevel=1']";
    var share = new Grant.TaskShare(500, List.of(), 256, 0);
    var service =
        node.declare("", java("jar_path = '/app/app.jar'", "args = ['a b', 'c']", options))
            .with(Assignment::grant, new Grant(Map.of("t", share), 0, List.of()))
            .assign();
    var byClass =
        node.runBatch(
            java(
                "class = '" + Program.class.getName() + "'",
                "class_path = '/app/app.jar'",
                options));

    List<String> output = service.await(RUNNING).awaitOutput("t", 2);
    assertThat(output.getFirst()).isEqualTo("t [a b, c]");
    assertThat(service.stats())
        .as("the JVM, and not only its sandbox")
        .containsPattern("\"RSS\":[1-9]\\d{7}");
    assertThat(Integer.parseInt(output.get(1))).as("the heap, in MB").isLessThan(256);
    assertThat(byClass.await(COMPLETE).output("t")).startsWith("t []");
    assertThat(node.server.registration().profile().attributes())
        .containsEntry("driver.java", "1")
        .containsEntry("driver.java.version", System.getProperty("java.version"));

    node.closeAgent();
    node.startAgent().awaitRegistered(Duration.ofSeconds(90));
    assertThat(
            service
                .exec(
                    "session=s&task=t",
                    "test \"$(command -v java)\" = $JAVA_HOME/bin/java && exit 7")
                .toList()
                .getLast())
        .contains("7");

    assertThat(service.stop().await(COMPLETE).output("t"))
        .containsExactly(output.get(0), output.get(1), "bye");
  }

  @Test
  void aNodeWithoutJavaSaysSo() {
    node.set("steppe.agent.java-home", volume.toString());
    node.startAgent().awaitRegistered(Duration.ofSeconds(90));

    assertThat(node.server.registration().profile().drivers().get("java"))
        .isEqualTo(
            new NodeProfile.Driver(
                false, volume + " is no Java installation: it needs bin/java and a release file"));
  }

  private static String java(String... config) {
    return block("volume \"app\"", "source = 'app'")
        + block(
            "task \"t\"",
            "driver = 'java'",
            "kill_timeout = '1m'",
            block("config", config),
            block("volume_mount", "volume = 'app'", "destination = '/app'"),
            NO_RESTART);
  }

  private void writeJar() throws IOException {
    var manifest = new Manifest();
    manifest.getMainAttributes().putValue("Manifest-Version", "1.0");
    manifest.getMainAttributes().putValue("Main-Class", Program.class.getName());
    String entry = Program.class.getName().replace('.', '/') + ".class";
    Files.setAttribute(volume, "unix:mode", 0755);
    try (var jar = new JarOutputStream(Files.newOutputStream(volume.resolve("app.jar")), manifest);
        var code = Program.class.getResourceAsStream("/" + entry)) {
      jar.putNextEntry(new JarEntry(entry));
      code.transferTo(jar);
    }
  }
}
