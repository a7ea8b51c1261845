package dev.steppe.wire.protocol;

import dev.steppe.jobspec.read.JobModule;
import java.time.Duration;
import java.util.UUID;
import java.util.concurrent.ThreadLocalRandom;
import tools.jackson.databind.DeserializationFeature;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.MapperFeature;
import tools.jackson.databind.exc.MismatchedInputException;
import tools.jackson.databind.json.JsonMapper;

/**
 * The routes that an agent calls, each a POST of JSON under {@link #BASE}. Either side may be the
 * newer one, so unknown fields are ignored and missing numbers read as zero.
 *
 * <p>404 asks the agent to register again. 409 tells it that another agent has since registered as
 * its node, and 403 that its secret is wrong or its allocations are another cluster's.
 */
public final class Protocol {
  public static final String PREFIX = "/v1/steppe/agent/";
  public static final String BASE = PREFIX + "{node}";

  /**
   * Takes a {@link NodeRegistration} and answers with a {@link NodeSession}. {@link
   * #GENERATION_HEADER} may ask for a generation; if that is not the next, the answer is 409 with
   * the current one there.
   */
  public static final String REGISTER = "/register";

  /** Takes nothing and answers with nothing. */
  public static final String HEARTBEAT = "/heartbeat";

  /** Takes a {@link Work.Request} and answers with {@link Work}, once there is news. */
  public static final String WORK = "/work";

  /** Takes a {@link ReportBatch} and answers with nothing. */
  public static final String REPORTS = "/reports";

  /**
   * Takes a {@link TemplateLookup} and answers with a {@link TemplateLookup.Answer}, once there is
   * news.
   */
  public static final String LOOKUP = "/lookup";

  /**
   * Takes a {@link Registrations.Request} and answers with {@link Registrations}, once there is
   * news.
   */
  public static final String REGISTRATIONS = "/registrations";

  /** Takes {@link Registrations.News} and answers with a {@link Registrations.Receipt}. */
  public static final String OBSERVATIONS = "/observations";

  /** Takes a {@link VolumeCalls.ClaimRef} and answers with a {@link VolumeCalls.Attachment}. */
  public static final String ATTACH = "/attach";

  /**
   * Takes a {@link DiskRequest} and answers with a tar stream, or with 204 if there is no disk to
   * be had.
   */
  public static final String DISK = "/disk";

  /** Takes an {@link Inventory} and answers with {@link Inventory.Missing}. */
  public static final String INVENTORY = "/inventory";

  /** Takes an {@link Inventory.Version} and answers with nothing. */
  public static final String INVENTORY_JOB = "/inventory-job";

  /** With a 503: the servers give no orders until they have the node's {@link Inventory}. */
  public static final String HOLD_HEADER = "X-Steppe-Hold";

  /** On what a node passes on from a task's {@code api.sock}, which always needs a token. */
  public static final String TASK_API_HEADER = "X-Steppe-Task-API";

  public static final String SECRET_HEADER = "X-Steppe-Node-Secret";
  public static final String GENERATION_HEADER = "X-Steppe-Node-Generation";

  /** In a server's answers, the {@link ClusterClock}'s time while it had the request. */
  public static final String TIME_HEADER = "X-Steppe-Time";

  /** The longest that a server holds a request for work when nothing changes. */
  public static final Duration LONG_POLL = Duration.ofMinutes(1);

  /** At least how often an agent asks for all its work, which mends whatever it has missed. */
  public static final Duration RECOUNT = Duration.ofMinutes(10);

  private static final JsonMapper MAPPER =
      JsonMapper.builder()
          .addModule(new JobModule())
          .disable(DeserializationFeature.FAIL_ON_UNKNOWN_PROPERTIES)
          .disable(DeserializationFeature.FAIL_ON_NULL_FOR_PRIMITIVES)
          .enable(MapperFeature.INFER_RECORD_GETTERS_FROM_COMPONENTS_ONLY)
          .build();

  private Protocol() {}

  /** Between half and all of the time, so that nodes which began together drift apart. */
  public static Duration scattered(Duration time) {
    return time.minusNanos(ThreadLocalRandom.current().nextLong(time.toNanos() / 2));
  }

  /** Where a node calls one of the routes. */
  public static String path(UUID node, String route) {
    return PREFIX + node + route;
  }

  public static JsonNode tree(Object message) {
    return MAPPER.valueToTree(message);
  }

  public static byte[] encode(Object message) {
    return MAPPER.writeValueAsBytes(message);
  }

  /**
   * Reads a message.
   *
   * @throws tools.jackson.core.JacksonException if it is not one of that type
   */
  public static <T> T decode(byte[] message, Class<T> type) {
    T read = MAPPER.readValue(message, type);
    if (read == null) {
      throw MismatchedInputException.from(null, type, "A message cannot be null");
    }
    return read;
  }
}
