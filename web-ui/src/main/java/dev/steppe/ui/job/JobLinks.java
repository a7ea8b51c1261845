package dev.steppe.ui.job;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.steppe.core.cluster.JobKey;
import org.springframework.web.util.UriUtils;

/** The addresses of job pages, which are Nomad's: {@code /ui/jobs/web@default}. */
final class JobLinks {
  private JobLinks() {}

  static String to(JobKey job) {
    return "/ui/jobs/%s@%s"
        .formatted(UriUtils.encode(job.id(), UTF_8), UriUtils.encode(job.namespace(), UTF_8));
  }

  /** An ID may hold an {@code @}, and a namespace may not. */
  static JobKey parse(String reference) {
    int at = reference.lastIndexOf('@');
    return at < 0
        ? new JobKey("default", reference)
        : new JobKey(reference.substring(at + 1), reference.substring(0, at));
  }
}
