package dev.steppe.ui.page;

import dev.steppe.api.platform.auth.Caller;
import dev.steppe.core.acl.Privilege;
import dev.steppe.core.cluster.JobKey;
import java.nio.charset.StandardCharsets;
import java.util.UUID;
import org.springframework.web.util.UriUtils;

/** The addresses of pages. Those of jobs are Nomad's: {@code /ui/jobs/web@default}. */
public final class Links {
  private Links() {}

  public static Link job(JobKey job) {
    return new Link(job.id(), "/ui/jobs/" + escape(job.id()) + "@" + escape(job.namespace()));
  }

  /** A page about a job that takes it as a parameter, such as {@code /ui/review}. */
  public static String about(String path, JobKey job) {
    return path + "?job=" + escape(job.id() + "@" + job.namespace());
  }

  /**
   * Reads {@code NAME@NAMESPACE}. A name may hold an {@code @} and a namespace may not. What
   * follows the namespace is one of Nomad's tabs, which are all one page here.
   */
  public static JobKey parse(String reference) {
    int at = reference.lastIndexOf('@');
    return at < 0
        ? new JobKey("default", reference)
        : new JobKey(reference.substring(at + 1).split("/", 2)[0], reference.substring(0, at));
  }

  public static Link allocation(UUID id) {
    return new Link(shortId(id), "/ui/allocations/" + id);
  }

  public static Link proposal(UUID id) {
    return new Link(shortId(id), "/ui/proposals/" + id);
  }

  public static String deployment(UUID id) {
    return "/ui/deployments/" + id;
  }

  public static Link node(UUID id, String name) {
    return new Link(name, Caller.current().can(Privilege.NODE_READ) ? "/ui/nodes/" + id : "");
  }

  public static Link service(String namespace, String name) {
    return new Link(name, "/ui/services/" + escape(name) + "@" + escape(namespace));
  }

  public static Link variable(String namespace, String path) {
    return new Link(
        path,
        "/ui/variables/var/"
            + UriUtils.encodePath(path, StandardCharsets.UTF_8)
            + "@"
            + escape(namespace));
  }

  public static String shortId(UUID id) {
    return id.toString().substring(0, 8);
  }

  static String signIn(String next) {
    return "/ui/sign-in?next=" + escape(next);
  }

  public static String escape(String text) {
    return UriUtils.encode(text, StandardCharsets.UTF_8);
  }
}
