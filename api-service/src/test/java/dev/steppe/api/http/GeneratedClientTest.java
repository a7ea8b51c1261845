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
import java.util.ArrayList;
import java.util.List;
import javax.tools.ToolProvider;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Generates a Java client from the served document, and runs a program that is written for it. */
@Tag("slow")
class GeneratedClientTest {
  /** Maven puts it here. */
  private static final Path GENERATOR = Path.of("target/openapi-generator-cli.jar");

  private static final Path PROGRAM = Path.of("src/test/resources/generated-client/Rollout.java");

  @TempDir Path folder;

  @Test
  void aGeneratedClientPlansAppliesWatchesAndStopsAJob() throws IOException {
    assumeTrue(Files.exists(GENERATOR) || "true".equals(System.getenv("CI")), "no generator");
    Path document =
        Files.writeString(folder.resolve("openapi.json"), Api.get("/v3/api-docs").text());
    var app = new TestJob();
    Path job =
        Files.writeString(
            folder.resolve("job.hcl"),
            app.file(TestJob.QUICK_UPDATES, "count = 2\nnetwork {\n port \"http\" {}\n}"));
    Path sources = folder.resolve("src/main/java");

    java(
        app,
        "-jar",
        GENERATOR.toString(),
        "generate",
        "--generator-name=java",
        "--library=native",
        "--additional-properties=useJakartaEe=true,openApiNullable=false",
        "--global-property=apis,models,supportingFiles,apiTests=false,apiDocs=false,modelTests=false,modelDocs=false",
        "--input-spec=" + document,
        "--output=" + folder);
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
                sources.toString(),
                "-d",
                folder.toString(),
                PROGRAM.toString());
    assertThat(compiled).as("javac's exit code").isZero();
    String printed =
        java(
            app,
            "-cp",
            classPath,
            "Rollout",
            TestServer.shared().address().toString(),
            job.toString());

    assertThat(printed)
        .containsSubsequence(
            "planned: changes, 2 to place",
            "applied: version 0",
            "deployment: successful",
            "planned again: no-change",
            "stopped: true",
            "missing job: 404 job not found");
    assertThat(app.wanted()).isEmpty();
  }

  /** Runs a JVM to its end, while the site's node does as it is told. */
  private String java(TestJob app, String... arguments) throws IOException {
    var command =
        new ArrayList<>(
            List.of(
                Path.of(System.getProperty("java.home"), "bin", "java").toString(),
                "-XX:TieredStopAtLevel=1",
                "-XX:+UseSerialGC"));
    command.addAll(List.of(arguments));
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
