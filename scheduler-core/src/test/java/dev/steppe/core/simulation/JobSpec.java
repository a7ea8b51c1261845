package dev.steppe.core.simulation;

import dev.steppe.jobspec.job.Job;
import dev.steppe.jobspec.job.TaskGroup;
import dev.steppe.jobspec.read.JobReader;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;

/**
 * A job file, written a setting at a time. Each method gives an edited copy, and settings of a
 * group apply to the group that was named last.
 */
public final class JobSpec {

  static final String GPU = "resources/device \"gpu\"";

  private static final String IMAGE = "IMAGE";

  /** Attributes by the path of their block, such as {@code group "web"/update}. */
  private final Map<String, Map<String, String>> blocks;

  private final String id;
  private final String group;

  private JobSpec(String id, String group, Map<String, Map<String, String>> blocks) {
    this.id = id;
    this.group = group;
    this.blocks = blocks;
  }

  /** A service with one group of the same name, and an HTTP check. */
  public static JobSpec service(String id) {
    return of(id, "service").withCheck();
  }

  public static JobSpec batch(String id) {
    return of(id, "batch");
  }

  public static JobSpec system(String id) {
    return of(id, "system").withCheck();
  }

  public static JobSpec sysbatch(String id) {
    return of(id, "sysbatch");
  }

  /** What the group's task runs. Changing it replaces allocations. */
  public static String imageOf(TaskGroup group) {
    return group.task("app").orElseThrow().env().getOrDefault(IMAGE, "");
  }

  /** Turns to another group, which is added, with a check, if it is new. */
  public JobSpec group(String name) {
    JobSpec next = new JobSpec(id, name, blocks);
    return blocks.containsKey(next.path("task \"app\"")) ? next : next.withTask().withCheck();
  }

  public JobSpec image(String image) {
    return task("env", IMAGE, image);
  }

  public JobSpec count(int count) {
    return set("", "count", count);
  }

  public JobSpec memory(int megabytes) {
    return task("resources", "memory", megabytes);
  }

  public JobSpec gpus(int count) {
    return task(GPU, "count", count);
  }

  public JobSpec priority(int priority) {
    return job("", "priority", priority);
  }

  public JobSpec canaries(int count) {
    return update("canary", count);
  }

  public JobSpec maxParallel(int count) {
    return update("max_parallel", count);
  }

  public JobSpec surge(int count) {
    return set("meta", "steppe_surge", count);
  }

  public JobSpec autoRevert() {
    return update("auto_revert", true);
  }

  public JobSpec autoPromote() {
    return update("auto_promote", true);
  }

  public JobSpec update(String attribute, Object value) {
    return set("update", attribute, value);
  }

  public JobSpec tags(String... tags) {
    return set("service", "tags", List.of(tags));
  }

  public JobSpec checkPath(String path) {
    return set("service/check", "path", path);
  }

  public JobSpec staticPort(int port) {
    return set("network/port \"http\"", "static", port);
  }

  /** The group's volume "data". */
  public JobSpec csiVolume(String source, String accessMode) {
    String volume = "volume \"data\"";
    return set(volume, "type", "csi")
        .set(volume, "source", source)
        .set(volume, "access_mode", accessMode)
        .set(volume, "attachment_mode", "file-system");
  }

  public JobSpec datacenters(String... datacenters) {
    return job("", "datacenters", List.of(datacenters));
  }

  /** Sets an attribute in a block of the group's task; "" is the task itself. */
  public JobSpec task(String block, String attribute, Object value) {
    return set(join("task \"app\"", block), attribute, value);
  }

  /** Sets an attribute in a block of the group; "" is the group itself, and "/" nests. */
  public JobSpec set(String block, String attribute, Object value) {
    return job(path(block), attribute, value);
  }

  /** Sets an attribute in a block of the job; "" is the job itself. */
  public JobSpec job(String block, String attribute, Object value) {
    Map<String, Map<String, String>> next = new LinkedHashMap<>(blocks);
    for (int end = block.indexOf('/'); end >= 0; end = block.indexOf('/', end + 1)) {
      next.putIfAbsent(block.substring(0, end), Map.of());
    }
    Map<String, String> attributes = new LinkedHashMap<>(next.getOrDefault(block, Map.of()));
    attributes.put(attribute, literal(value));
    next.put(block, attributes);
    return new JobSpec(id, group, next);
  }

  public String id() {
    return id;
  }

  public Job toJob() {
    return JobReader.read(toString());
  }

  /** The job file. */
  @Override
  public String toString() {
    StringBuilder text = new StringBuilder("job \"" + id + "\" {\n");
    write("", "  ", text);
    return text.append("}\n").toString();
  }

  private void write(String block, String indent, StringBuilder text) {
    blocks
        .getOrDefault(block, Map.of())
        .forEach((name, value) -> text.append(indent + name + " = " + value + "\n"));
    for (String child : blocks.keySet()) {
      int slash = child.lastIndexOf('/');
      if (!child.isEmpty() && child.substring(0, Math.max(0, slash)).equals(block)) {
        text.append(indent).append(child.substring(slash + 1)).append(" {\n");
        write(child, indent + "  ", text);
        text.append(indent).append("}\n");
      }
    }
  }

  private static JobSpec of(String id, String type) {
    return new JobSpec(id, id, Map.of()).job("", "type", type).withTask();
  }

  private JobSpec withTask() {
    return task("", "driver", "raw_exec")
        .task("config", "command", "/bin/app")
        .image(group + ":1")
        .memory(100);
  }

  private JobSpec withCheck() {
    return set("network/port \"http\"", "to", 0)
        .set("service", "name", group)
        .set("service", "port", "http")
        .set("service/check", "type", "http")
        .set("service/check", "interval", "10s")
        .set("service/check", "timeout", "2s")
        .checkPath("/health");
  }

  private String path(String block) {
    return join("group \"" + group + "\"", block);
  }

  private static String join(String parent, String child) {
    return child.isEmpty() ? parent : parent + "/" + child;
  }

  private static String literal(Object value) {
    return switch (value) {
      case String text -> "\"" + text + "\"";
      case List<?> items ->
          items.stream().map(JobSpec::literal).collect(Collectors.joining(", ", "[", "]"));
      default -> value.toString();
    };
  }
}
