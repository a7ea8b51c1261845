package dev.steppe.api.job;

import dev.steppe.api.platform.auth.Caller;
import dev.steppe.core.cluster.Deployment;
import dev.steppe.core.cluster.JobVersion;
import dev.steppe.core.cluster.Problem;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * Who made a job version, and why.
 *
 * @param author the name of the caller's token, or "" if it is not known
 */
public record Provenance(String author, String reason) {

  /** {@code deployments} are those that the same decision changed. */
  public static Provenance of(
      JobVersion version, Caller caller, @Nullable ScaleEvent scale, List<Deployment> deployments) {
    if (version.origin().kind() == JobVersion.Origin.Kind.AUTO_REVERT) {
      String cause =
          deployments.stream()
              .filter(each -> each.revertedTo() != null)
              .flatMap(each -> each.causes().stream())
              .map(Problem::cause)
              .findFirst()
              .orElse("");
      return new Provenance(
          Caller.SERVER.name(), (reasonOf(version.origin()) + " " + cause).strip());
    }
    String author = caller.name().isEmpty() ? caller.toString() : caller.name();
    return new Provenance(
        author,
        scale == null
            ? reasonOf(version.origin())
            : "Group \"%s\" was scaled from %d to %d. %s"
                .formatted(scale.group(), scale.previousCount(), scale.count(), scale.message())
                .strip());
  }

  /** All that is known of a version that has none stored. */
  static Provenance of(JobVersion.Origin origin) {
    return new Provenance("", reasonOf(origin));
  }

  private static String reasonOf(JobVersion.Origin origin) {
    return switch (origin.kind()) {
      case SUBMIT -> "Submitted.";
      case SCALE -> "Scaled.";
      case REVERT -> "Reverted to version %d.".formatted(origin.from());
      case AUTO_REVERT ->
          "Rolled back to version %d, as a release failed.".formatted(origin.from());
      case REDEPLOY -> "Redeployed.";
      case STOP -> "Stopped.";
    };
  }
}
