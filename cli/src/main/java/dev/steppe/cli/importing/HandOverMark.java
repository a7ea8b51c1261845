package dev.steppe.cli.importing;

import dev.steppe.jobspec.job.Copy;
import dev.steppe.wire.job.Submission;
import java.util.Objects;
import java.util.Optional;
import java.util.regex.Pattern;

/**
 * Says that a hand-over is under way, which the two jobs cannot: one that is stopped in both
 * clusters may be half-way, or stopped for good. It is a comment after the variables in the job's
 * stored source, so it is written in one commit with the job, and makes no version of its own.
 *
 * @param version Nomad's, when the hand-over began
 */
record HandOverMark(long version, boolean stopsFirst) {
  private static final Pattern MARK =
      Pattern.compile("\n# steppe import job: taking over version (\\d{1,18})( alone)?\n\\z");

  static Optional<HandOverMark> in(Submission source) {
    return MARK.matcher(variables(source))
        .results()
        .findFirst()
        .map(found -> new HandOverMark(Long.parseLong(found.group(1)), found.group(2) != null));
  }

  static Submission without(Submission source) {
    return Copy.with(source, Submission::variables, MARK.matcher(variables(source)).replaceAll(""));
  }

  Submission on(Submission source) {
    return Copy.with(
        source,
        Submission::variables,
        "%s\n# steppe import job: taking over version %d%s\n"
            .formatted(variables(without(source)), version, stopsFirst ? " alone" : ""));
  }

  private static String variables(Submission source) {
    return Objects.requireNonNullElse(source.variables(), "");
  }
}
