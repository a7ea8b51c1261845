package dev.steppe.cli.client.cluster;

import dev.steppe.cli.client.ClientCommand;
import dev.steppe.cli.client.GoDuration;
import dev.steppe.cli.client.PrefixLookup;
import dev.steppe.cli.client.output.Phrases;
import dev.steppe.client.ClientException;
import dev.steppe.wire.allocation.AllocationView;
import dev.steppe.wire.node.DrainRequest;
import dev.steppe.wire.node.NodeView;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.TreeMap;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;

@Command(
    name = "drain",
    description = "Move all work off a node, within each group's migrate limits.")
final class NodeDrain extends ClientCommand {
  @Mixin NodeSwitch target = new NodeSwitch();

  @Option(
      names = "-deadline",
      paramLabel = "DURATION",
      converter = GoDuration.class,
      description = "Stop whatever is left after this long. Default: 1h.")
  @Nullable Duration deadline;

  @Option(names = "-no-deadline", description = "Wait for as long as it takes.")
  boolean noDeadline;

  @Option(names = "-force", description = "Stop everything at once.")
  boolean force;

  @Option(names = "-ignore-system", description = "Leave system jobs running.")
  boolean ignoreSystem;

  @Option(
      names = "-keep-ineligible",
      description = "With -disable, do not make the node eligible again.")
  boolean keepIneligible;

  @Option(names = "-m", paramLabel = "MESSAGE", description = "Say why.")
  String message = "";

  @Option(names = "-meta", paramLabel = "KEY=VALUE", description = "Record this with the drain.")
  Map<String, String> meta = new TreeMap<>();

  @Option(names = "-monitor", description = "Only follow the drain that is under way.")
  boolean monitor;

  @Option(names = "-detach", description = "Return at once, without following the drain.")
  boolean detach;

  @Option(
      names = "-yes",
      description = "Ask nothing. Nothing is ever asked: a node must match exactly one.")
  boolean yes;

  @Override
  protected int run() {
    String id = PrefixLookup.node(api, target.node);
    if (monitor) {
      return follow(id);
    }
    Map<String, String> said = new TreeMap<>(meta);
    if (!message.isEmpty()) {
      said.put("message", message);
    }

    if (!target.enable()) {
      api.nodes().drain(id, new DrainRequest(null, !keepIneligible, said));
      screen.line(
          "Node %s is not draining%s."
              .formatted(screen.id(id), keepIneligible ? "" : ", and is eligible for new work"));
      return 0;
    }
    var drain = new DrainRequest.DrainSpec(deadlineNanos(), ignoreSystem);
    api.nodes().drain(id, new DrainRequest(drain, false, said));
    screen.line("Node %s is draining.".formatted(screen.id(id)));
    return detach ? 0 : follow(id);
  }

  /** The API's zero means no deadline, and a negative one means now. */
  private long deadlineNanos() {
    if (Stream.of(deadline != null, noDeadline, force).filter(given -> given).count() > 1) {
      throw new ClientException("Give only one of -deadline, -no-deadline and -force.");
    }
    if (deadline != null && !deadline.isPositive()) {
      throw new ClientException(
          "-deadline must be positive. Use -force to stop everything at once.");
    }
    return force
        ? -1
        : noDeadline ? 0 : Objects.requireNonNullElse(deadline, Duration.ofHours(1)).toNanos();
  }

  private int follow(String id) {
    NodeView node = api.nodes().info(id).until(this::isOver);
    if (node.lastDrain() != null && node.lastDrain().status().equals("canceled")) {
      screen.line("The drain was cancelled.");
      return 1;
    }
    screen.line(
        "Node %s is drained. It is %s for new work."
            .formatted(screen.id(id), node.schedulingEligibility()));
    return 0;
  }

  /** Shows the progress of a drain that is not. */
  private boolean isOver(NodeView node) {
    if (!node.drain()) {
      return true;
    }
    long left =
        api.nodes().allocations(node.id()).get().stream().filter(NodeDrain::isAlive).count();
    screen.progress(
        List.of(List.of("  " + Phrases.count(left, "allocation") + " still on the node")));
    return false;
  }

  static boolean isAlive(AllocationView allocation) {
    return Set.of("pending", "running", "unknown").contains(allocation.clientStatus());
  }
}
