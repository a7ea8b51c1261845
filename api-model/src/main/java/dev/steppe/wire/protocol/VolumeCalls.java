package dev.steppe.wire.protocol;

import dev.steppe.core.volume.CsiVolume;
import dev.steppe.jobspec.diff.SecretMasking;
import dev.steppe.jobspec.job.AccessMode;
import dev.steppe.jobspec.job.Copy;
import java.time.Duration;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.UUID;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** What servers and nodes ask of each other about volumes. Each call may be repeated. */
public final class VolumeCalls {
  /** The routes of a node's listener. Each is a PUT, and answers with a {@link Result}. */
  public static final String BASE = "/v1/client/volume/";

  /** Takes a {@link ControllerCall}. */
  public static final String CONTROLLER = BASE + "controller";

  /** Takes a {@link ClaimRef}, and succeeds once nothing is mounted for it. */
  public static final String UNMOUNT = BASE + "unmount";

  /** Takes a {@link DynamicVolume}, makes or checks its folder, and gives the path as the ID. */
  public static final String PROVIDE = BASE + "provide";

  /** Takes a {@link DynamicVolume}, and removes the folder that was made for it. */
  public static final String REMOVE = BASE + "remove";

  private VolumeCalls() {}

  /** One of an allocation's volumes, by its name in the group. */
  public record ClaimRef(UUID allocation, String name) {}

  /** What only a volume's plugin may see. */
  public record Secrets(Map<String, String> values, List<String> mountFlags) {
    public static final Secrets NONE = new Secrets(Map.of(), List.of());

    public Secrets {
      values = Copy.sorted(values);
      mountFlags = List.copyOf(mountFlags);
    }

    /** The text without any of these in it, since a plugin's error may quote its request. */
    public String scrub(String text) {
      Stream<String> flags =
          mountFlags.stream()
              .filter(flag -> flag.contains("="))
              .map(flag -> flag.substring(flag.indexOf('=') + 1));
      return Stream.concat(values.values().stream(), flags)
          .filter(secret -> !secret.isEmpty())
          .sorted(Comparator.comparingInt(String::length).reversed())
          .reduce(text, (scrubbed, secret) -> scrubbed.replace(secret, SecretMasking.MASK));
    }

    @Override
    public String toString() {
      return SecretMasking.MASK;
    }
  }

  /**
   * A request to the controller of a volume's plugin.
   *
   * @param node what the provider calls the node to attach to or detach from
   * @param mode how it is attached
   */
  public record ControllerCall(
      Verb verb, CsiVolume volume, Secrets secrets, String node, @Nullable AccessMode mode) {

    public enum Verb {
      CREATE,
      VALIDATE,
      DELETE,
      ATTACH,
      DETACH;

      /** How long the plugin is given. An attachment that takes longer is asked for again. */
      public Duration deadline() {
        return Duration.ofSeconds(this == CREATE || this == DELETE ? 100 : 25);
      }
    }
  }

  /** Why a call did not succeed; {@code passing} if the cause may go away by itself. */
  public record Problem(String message, boolean passing) {}

  /** What a call gave, unless there is a problem. Each call fills in only what it makes. */
  public record Result(
      @Nullable Problem problem,
      String id,
      long capacityBytes,
      Map<String, String> context,
      List<Map<String, String>> topologies) {
    public static final Result DONE = of("", Map.of());

    public static Result of(String id, Map<String, String> context) {
      return new Result(null, id, 0, context, List.of());
    }

    public static Result failed(Problem problem) {
      return new Result(problem, "", 0, Map.of(), List.of());
    }
  }

  /** Leave to mount a volume, with what its plugin needs to; or else a problem. */
  public record Attachment(
      @Nullable Problem problem,
      @Nullable CsiVolume volume,
      Secrets secrets,
      Map<String, String> publishContext) {
    public static Attachment refused(Problem problem) {
      return new Attachment(problem, null, Secrets.NONE, Map.of());
    }
  }
}
