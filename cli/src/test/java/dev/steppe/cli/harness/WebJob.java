package dev.steppe.cli.harness;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.IOException;
import java.io.InputStream;
import java.io.UncheckedIOException;

/** A job of two web servers that print and answer "release N", as a service of the job's name. */
public final class WebJob {
  private WebJob() {}

  public static String text(String name, int release) {
    try (InputStream file = WebJob.class.getResourceAsStream("/e2e/web.nomad.hcl")) {
      return new String(file.readAllBytes(), UTF_8)
          .replace("@NAME@", name)
          .replace("@RELEASE@", String.valueOf(release));
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }
}
