package dev.steppe.e2e.harness;

import java.util.Map;

/** A job of two web servers that print and answer "release N", as a service of the job's name. */
public final class WebJob {
  private WebJob() {}

  public static String text(String name, int release) {
    return JobTemplate.fill("/e2e/web.nomad.hcl", Map.of("NAME", name, "RELEASE", release));
  }
}
