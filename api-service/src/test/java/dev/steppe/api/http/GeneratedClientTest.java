package dev.steppe.api.http;

import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import dev.steppe.api.testing.TestServer;
import java.io.File;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.stream.Stream;
import javax.tools.ToolProvider;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Generates clients from the served document, and runs a program that is written for each. */
@Tag("slow")
class GeneratedClientTest {
  /** Maven puts it here. */
  private static final Path GENERATOR = Path.of("target/openapi-generator-cli.jar");

  private static final Path PROGRAMS = Path.of("src/test/resources/generated-client");

  private static final boolean IN_CI = "true".equals(System.getenv("CI"));

  @TempDir Path folder;

  private final TestJob app = new TestJob();

  @Test
  void aJavaClientPlansAppliesWatchesAndStopsAJob() throws IOException {
    generate(
        "java",
        "--library=native",
        "--additional-properties=useJakartaEe=true,openApiNullable=false");
    String classPath = folder + File.pathSeparator + System.getProperty("java.class.path");
    int compiled =
        ToolProvider.getSystemJavaCompiler()
            .run(
                null,
                null,
                null,
                "-proc:none",
                "-nowarn",
                "-cp",
                classPath,
                "-sourcepath",
                folder.resolve("src/main/java").toString(),
                "-d",
                folder.toString(),
                PROGRAMS.resolve("Rollout.java").toString());
    assertThat(compiled).as("javac's exit code").isZero();

    rollsOut(java("-cp", classPath, "Rollout"));
  }

  @Test
  void soDoesAPythonClient() throws IOException {
    String python = System.getenv("CLIENT_PYTHON");
    assumeTrue(python != null || IN_CI, "no CLIENT_PYTHON");
    assertThat(python).as("CLIENT_PYTHON, which has pydantic, urllib3 and dateutil").isNotNull();
    generate("python");

    rollsOut(
        List.of(
            python,
            Files.copy(PROGRAMS.resolve("rollout.py"), folder.resolve("rollout.py")).toString()));
  }

  private void generate(String language, String... options) throws IOException {
    assumeTrue(Files.exists(GENERATOR) || IN_CI, "no generator");
    Path document =
        Files.writeString(folder.resolve("openapi.json"), Api.get("/v3/api-docs").text());
    run(
        java(
            "-jar",
            GENERATOR.toString(),
            "generate",
            "--generator-name=" + language,
            "--global-property=apis,models,supportingFiles,apiTests=false,apiDocs=false,modelTests=false,modelDocs=false",
            "--input-spec=" + document,
            "--output=" + folder),
        options);
  }

  private void rollsOut(List<String> program) throws IOException {
    Path job =
        Files.writeString(
            folder.resolve("job.hcl"),
            app.file(TestJob.QUICK_UPDATES, "count = 2\nnetwork {\n port \"http\" {}\n}"));

    assertThat(run(program, TestServer.shared().address().toString(), job.toString()))
        .containsSubsequence(
            "planned: changes, 2 to place",
            "applied: version 0",
            "deployment: successful",
            "planned again: no-change",
            "stopped: true",
            "missing job: 404 job not found");
    assertThat(app.wanted()).isEmpty();
  }

  private static List<String> java(String... arguments) {
    String java = Path.of(System.getProperty("java.home"), "bin", "java").toString();
    return Stream.concat(
            Stream.of(java, "-XX:TieredStopAtLevel=1", "-XX:+UseSerialGC"), Stream.of(arguments))
        .toList();
  }

  /** Runs a program to its end, while the job's node does as it is told. */
  private String run(List<String> program, String... arguments) throws IOException {
    List<String> command = Stream.concat(program.stream(), Stream.of(arguments)).toList();
    Path output = folder.resolve("output");
    Process process =
        new ProcessBuilder(command)
            .redirectErrorStream(true)
            .redirectOutput(output.toFile())
            .start();
    try {
      await()
          .atMost(Duration.ofMinutes(4))
          .pollInterval(Duration.ofMillis(500))
          .until(() -> {
            app.node.obey();
            return !process.isAlive();
          });
    } finally {
      process.destroyForcibly();
    }
    String printed = Files.readString(output);
    assertThat(process.exitValue()).as(printed).isZero();
    return printed;
  }
}
