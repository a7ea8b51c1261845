package dev.steppe.core.cluster;

import dev.steppe.jobspec.job.Copy;
import java.util.UUID;
import org.jspecify.annotations.Nullable;

/**
 * Something that is wrong, or that waits for a person, with its cause. The API, the command line,
 * the metrics and the dashboard all show these.
 *
 * @param job null if it is about a node alone
 * @param cause whole sentences
 * @param output the task's last lines, each after the name of its stream, for those alone who may
 *     read its logs
 */
public record Problem(
    Kind kind,
    @Nullable JobKey job,
    String group,
    @Nullable Instance instance,
    @Nullable UUID node,
    @Nullable UUID deployment,
    String cause,
    String output) {

  /** The most urgent first. */
  public enum Kind {
    FAILED("failed"),
    CRASH_LOOP("crash loop"),
    CHECK("failing check"),
    BLOCKED("cannot start"),
    UNHEALTHY("unhealthy"),
    UNPLACED("not placed"),
    DEPLOYMENT_FAILED("release failed"),
    RUN_FAILED("run failed"),
    LAUNCH_OVERDUE("launch overdue"),
    NODE_DOWN("node down"),
    DISK_FULL("disk full"),
    STALLED("stalled"),
    STALE_TEMPLATE("stale template"),
    CONSUL("Consul error"),
    PROMOTION("awaiting promotion"),
    PAUSED("paused");

    private final String words;

    Kind(String words) {
      this.words = words;
    }

    public String words() {
      return words;
    }

    /** False for what merely waits for a person, as it was meant to. */
    public boolean isFault() {
      return this != PROMOTION && this != PAUSED;
    }
  }

  /** An allocation, and the task that is at fault, or "". */
  public record Instance(UUID id, String name, String task) {}

  public static Problem ofTask(Kind kind, Allocation allocation, String task, String cause) {
    return new Problem(
        kind,
        allocation.job(),
        allocation.group(),
        new Instance(allocation.id(), allocation.name(), task),
        allocation.node(),
        null,
        cause,
        "");
  }

  public static Problem ofGroup(Kind kind, JobKey job, String group, String cause) {
    return new Problem(kind, job, group, null, null, null, cause, "");
  }

  public static Problem ofDeployment(Kind kind, Deployment deployment, String cause) {
    return new Problem(kind, deployment.job(), "", null, null, deployment.id(), cause, "");
  }

  public static Problem ofNode(Kind kind, Node node, String state) {
    return new Problem(
        kind,
        null,
        "",
        null,
        node.id(),
        null,
        "Node \"%s\" %s".formatted(node.profile().name(), sentence(state)),
        "");
  }

  /** This as part of something larger, such as a check that has failed a deployment. */
  public Problem as(Kind larger, String lead) {
    return new Problem(larger, job, group, instance, node, deployment, lead + " " + cause, output);
  }

  public Problem withOutput(String text) {
    return Copy.with(this, Problem::output, text);
  }

  /** A text from elsewhere, such as a check's output, on one line and with a full stop. */
  public static String sentence(String text) {
    String line = text.strip().replaceAll("\\s+", " ");
    return line.matches(".*[.!?]") ? line : line + ".";
  }
}
