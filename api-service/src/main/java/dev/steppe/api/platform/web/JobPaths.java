package dev.steppe.api.platform.web;

import java.util.Objects;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/**
 * Finds the job's ID in a path. Child jobs have slashes in theirs, which Nomad accepts unescaped:
 * the ID is whatever comes before a known ending.
 */
final class JobPaths {
  private static final Pattern JOB_PATH =
      Pattern.compile(
          "(/v1/(?:steppe/)?job/)(.+?)"
              + "(/(?:action|actions|allocations|deployment|deployments|dispatch|evaluate|evaluations"
              + "|periodic/force|plan|problems|rebalance|redeploy|restart|revert|scale|services|stable|submission|summary"
              + "|turns|versions|versions/[^/]+/tag))?");

  private JobPaths() {}

  static String withIdAsOneSegment(String uri) {
    Matcher path = JOB_PATH.matcher(uri);
    if (!path.matches()) {
      return uri;
    }
    String id = path.group(2).replace("/", "%2F").replace(";", "%3B");
    return path.group(1) + id + Objects.requireNonNullElse(path.group(3), "");
  }
}
