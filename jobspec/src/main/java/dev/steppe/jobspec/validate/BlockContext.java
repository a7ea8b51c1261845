package dev.steppe.jobspec.validate;

import dev.steppe.jobspec.connect.Sidecar;
import dev.steppe.jobspec.diff.SecretMasking;
import dev.steppe.jobspec.driver.ConfigContext;
import dev.steppe.jobspec.driver.ConfigError;
import dev.steppe.jobspec.driver.Drivers;
import dev.steppe.jobspec.hcl.source.Range;
import dev.steppe.jobspec.job.Job;
import dev.steppe.jobspec.job.Port;
import dev.steppe.jobspec.job.SourcePositions;
import dev.steppe.jobspec.job.Task;
import dev.steppe.jobspec.job.TaskGroup;
import dev.steppe.jobspec.schema.BlockType;
import dev.steppe.jobspec.schema.Declaration;
import dev.steppe.jobspec.schema.Paths;
import dev.steppe.jobspec.schema.Problems;
import java.util.List;
import java.util.Optional;
import java.util.function.Consumer;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** One block of a job being checked: where it is, what encloses it, and where findings go. */
final class BlockContext implements ConfigContext {
  private final Record block;

  private final String path;

  private final @Nullable BlockContext parent;
  private final Collector report;

  /** What all the blocks of one job share. */
  record Collector(SourcePositions places, Problems errors, Problems warnings) {
    Collector(SourcePositions places) {
      this(places, new Problems(), new Problems());
    }
  }

  private BlockContext(Record block, String path, @Nullable BlockContext parent, Collector report) {
    this.block = block;
    this.path = path;
    this.parent = parent;
    this.report = report;
  }

  static BlockContext of(Job job, Collector report) {
    return new BlockContext(job, "", null, report);
  }

  Record block() {
    return block;
  }

  /** The nearest block of that type around this one. */
  <R extends Record> Optional<R> within(Class<R> type) {
    if (parent == null) {
      return Optional.empty();
    }
    return type.isInstance(parent.block)
        ? Optional.of(type.cast(parent.block))
        : parent.within(type);
  }

  boolean isDirectlyIn(Class<? extends Record> type) {
    return parent != null && type.isInstance(parent.block);
  }

  Job job() {
    return block instanceof Job job ? job : within(Job.class).orElseThrow();
  }

  @Override
  public TaskGroup group() {
    return within(TaskGroup.class).orElseThrow();
  }

  @Override
  public List<String> groupPorts() {
    Stream<String> ofSidecars =
        group().services().stream()
            .flatMap(service -> Sidecar.of(service).stream())
            .flatMap(sidecar ->
                Stream.concat(
                    Stream.of(sidecar.portLabel()), sidecar.exposedCheckPorts().stream()));
    return Stream.concat(group().ports().stream().map(Port::label), ofSidecars).toList();
  }

  /** Whether there are already more errors than will be shown. */
  boolean hasOverflowed() {
    return report.errors().hasOverflowed();
  }

  List<BlockContext> children(Declaration field) {
    return field.blocks(block).stream()
        .map(child ->
            new BlockContext(
                child, SecretMasking.scrub(Paths.block(path, field, child)), this, report))
        .toList();
  }

  List<BlockContext> children(String component) {
    return children(BlockType.of(block).named(component));
  }

  /** This task's config as its driver's record, if that is known. */
  Optional<BlockContext> config(Task task, Consumer<ConfigError> errors) {
    String at = path + ".config";
    return Drivers.of(task)
        .map(
            driver -> new BlockContext(driver.decode(task.config(), at, errors), at, this, report));
  }

  /** Reports what is wrong in a config: its keys, what the visitor finds, its driver's rules. */
  void checkConfig(Task task, Consumer<BlockContext> visitor) {
    config(task, this::report)
        .ifPresent(visitor.andThen(at -> Drivers.of(task).orElseThrow().validate(task, at)));
  }

  /** Reports a field, or with an empty name the block. {@code problem} ends the sentence. */
  @Override
  public void error(String component, String problem) {
    report("Invalid job", component, problem);
  }

  void blockError(String problem) {
    error(SourcePositions.WHOLE_BLOCK, problem);
  }

  void blockErrorIf(boolean wrong, String problem) {
    errorIf(wrong, SourcePositions.WHOLE_BLOCK, problem);
  }

  void report(String summary, String component, String problem) {
    report.errors().add(summary, sentence(component, problem), range(component));
  }

  void report(ConfigError error) {
    report
        .errors()
        .add(error.summary(), error.detail(), range(SourcePositions.entry("config", error.key())));
  }

  @Override
  public void warn(String component, String problem) {
    report.warnings().add("Possible mistake", sentence(component, problem), range(component));
  }

  private String sentence(String component, String problem) {
    return subject(component)
        + " "
        + problem
        + (problem.endsWith(".") || problem.endsWith("?") ? "" : ".");
  }

  private String subject(String component) {
    if (component.isEmpty()) {
      return parent == null ? "The job" : path;
    }
    return Paths.field(path, BlockType.of(block).named(component));
  }

  private @Nullable Range range(String component) {
    Range own = report.places().of(block, component);
    if (own != null || parent == null) {
      return own;
    }
    // A typed config is made on demand, so its keys are found through its task.
    boolean isConfig =
        parent.block instanceof Task && path.endsWith(".config") && !component.isEmpty();
    return parent.range(
        isConfig
            ? SourcePositions.entry("config", BlockType.of(block).named(component).hcl())
            : SourcePositions.WHOLE_BLOCK);
  }
}
