package dev.steppe.jobspec.validate;

import dev.steppe.jobspec.driver.DriverSpec;
import dev.steppe.jobspec.driver.Drivers;
import dev.steppe.jobspec.driver.FileIsolation;
import dev.steppe.jobspec.hcl.source.Diagnostic;
import dev.steppe.jobspec.job.Artifact;
import dev.steppe.jobspec.job.ArtifactSource;
import dev.steppe.jobspec.job.Check;
import dev.steppe.jobspec.job.Copy;
import dev.steppe.jobspec.job.Identity;
import dev.steppe.jobspec.job.Job;
import dev.steppe.jobspec.job.JobFile;
import dev.steppe.jobspec.job.Network;
import dev.steppe.jobspec.job.Resources;
import dev.steppe.jobspec.job.Service;
import dev.steppe.jobspec.job.SidecarTask;
import dev.steppe.jobspec.job.SourcePositions;
import dev.steppe.jobspec.job.Task;
import dev.steppe.jobspec.job.Template;
import dev.steppe.jobspec.schema.BlockType;
import dev.steppe.jobspec.schema.Declaration;
import dev.steppe.jobspec.schema.Defaults;
import dev.steppe.jobspec.schema.Paths;
import dev.steppe.jobspec.text.Wildcards;
import java.util.List;
import java.util.Objects;
import java.util.Set;
import java.util.function.UnaryOperator;
import org.jspecify.annotations.Nullable;

/**
 * Names what a job needs that Steppe cannot do yet, so that nothing is accepted and ignored. To
 * lift a refusal, remove {@code supported} or {@code supportedValues} from the field's declaration.
 */
public final class UnsupportedFeatures {
  private static final String SUMMARY = "Not supported yet";
  private static final String ONE_ADDRESS =
      "is alloc_ipv6, but a bridge network has only IPv4, and of a CNI network only one address is known: use alloc";
  private static final Declaration DRIVER = BlockType.of(Task.class).named("driver");

  private UnsupportedFeatures() {}

  public static List<Diagnostic> refusals(JobFile file) {
    return refusals(file.job(), file.places());
  }

  public static List<Diagnostic> refusals(Job job) {
    return refusals(job, SourcePositions.UNKNOWN);
  }

  private static List<Diagnostic> refusals(Job job, SourcePositions places) {
    var report = new BlockContext.Collector(places);
    visit(BlockContext.of(job, report));
    return report.errors().list();
  }

  private static void visit(BlockContext at) {
    for (Declaration field : BlockType.of(at.block()).fields()) {
      Object value = field.get(at.block());
      if (field.compared()
          && !field.isZero(value)
          && !Objects.equals(value, field.defaultValue())) {
        check(field, value, at);
      }
    }
    if (at.block() instanceof Task task) {
      at.config(task, _ -> {}).ifPresent(UnsupportedFeatures::visit);
    }
    if (at.block() instanceof Artifact artifact) {
      ArtifactSource.of(artifact, UnaryOperator.identity())
          .refusals()
          .forEach(refusal -> at.report(SUMMARY, refusal.component(), refusal.problem()));
    }
    if (at.block() instanceof Task task && FileIsolation.NONE.appliesTo(task)) {
      at.children("volumeMounts")
          .forEach(mount ->
              mount.report(
                  SUMMARY,
                  SourcePositions.WHOLE_BLOCK,
                  "is not supported by %s, which sees the node's own files"
                      .formatted(task.driver())));
    }
    if (at.block() instanceof Template template) {
      TemplateRules.refusals(template).forEach(refusal -> at.report(SUMMARY, "data", refusal));
    }
    combinations(at);
  }

  /** The refusals that depend on two fields. */
  private static void combinations(BlockContext at) {
    switch (at.block()) {
      case Template template when !template.data().isEmpty() && !template.source().isEmpty() ->
          at.report(SUMMARY, "source", "cannot be used together with data");
      case Task task -> user(task, at);
      case SidecarTask given -> sidecarTask(given, at);
      case Identity identity
          when identity.name().startsWith("consul_")
              || (at.isDirectlyIn(Service.class) && !identity.env() && !identity.file()) ->
          at.report(
              SUMMARY,
              SourcePositions.WHOLE_BLOCK,
              "would log in to Consul, which Steppe reaches with the node's own tokens");
      case Network network -> network(network, at);
      case Service service when isIpv6InOwnNetwork(service.addressMode(), at) ->
          at.report(SUMMARY, "addressMode", ONE_ADDRESS);
      case Check check when isIpv6InOwnNetwork(check.addressMode(), at) ->
          at.report(SUMMARY, "addressMode", ONE_ADDRESS);
      default -> {}
    }
  }

  /** It is held to what its driver can do, like the task that it becomes. */
  private static void sidecarTask(SidecarTask given, BlockContext at) {
    String driver = given.driver().isEmpty() ? Drivers.forSidecars().name() : given.driver();
    Task bare = Copy.with(Defaults.of(Task.class), Task::driver, driver);
    Task task = Copy.with(Copy.with(bare, Task::config, given.config()), Task::user, given.user());
    check(DRIVER, driver, at);
    user(task, at);
    at.checkConfig(task, UnsupportedFeatures::visit);
  }

  private static void user(Task task, BlockContext at) {
    if (Set.of("root", "0").contains(task.user())
        && Drivers.of(task).filter(DriverSpec::isUnprivileged).isPresent()) {
      String article = task.driver().matches("[aeiou].*") ? "an" : "a";
      at.report(
          SUMMARY,
          "user",
          "is root, but %s %s task runs without privileges".formatted(article, task.driver()));
    }
  }

  private static void network(Network network, BlockContext at) {
    boolean ofTask = at.isDirectlyIn(Resources.class);
    if (ofTask
        && (Set.of("bridge", "none").contains(network.mode()) || network.cniName().isPresent())) {
      at.report(SUMMARY, "mode", "is supported only in the group's network");
    }
    if (!network.hostname().isEmpty() && (ofTask || network.mode().equals("host"))) {
      at.report(SUMMARY, "hostname", "is supported only in a group's bridge network");
    }
  }

  private static boolean isIpv6InOwnNetwork(String addressMode, BlockContext at) {
    return addressMode.equals("alloc_ipv6") && at.group().hasOwnNetwork();
  }

  private static void check(Declaration field, @Nullable Object value, BlockContext at) {
    boolean supported = field.field().supported();
    if (field.shape().isBlock()) {
      at.children(field)
          .forEach(
              supported
                  ? UnsupportedFeatures::visit
                  : child ->
                      child.report(
                          SUMMARY,
                          SourcePositions.WHOLE_BLOCK,
                          "is not supported by this version of Steppe"));
    } else if (!supported) {
      at.report(SUMMARY, field.name(), "is not supported by this version of Steppe");
    } else if (value instanceof String text && !supports(field, text)) {
      at.report(
          SUMMARY,
          field.name(),
          "is "
              + Paths.quote(text)
              + ", but this version of Steppe supports only "
              + String.join(", ", supportedValues(field)));
    }
  }

  private static boolean supports(Declaration field, String value) {
    return supportedValues(field).isEmpty()
        || supportedValues(field).stream().anyMatch(pattern -> Wildcards.matches(pattern, value));
  }

  /** The only values of a field that Steppe can run; empty if it can run any. */
  public static List<String> supportedValues(Declaration field) {
    return field.equals(DRIVER) ? Drivers.names() : List.of(field.field().supportedValues());
  }
}
