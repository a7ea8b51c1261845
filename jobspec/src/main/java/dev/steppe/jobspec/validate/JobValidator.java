package dev.steppe.jobspec.validate;

import dev.steppe.jobspec.job.Affinity;
import dev.steppe.jobspec.job.Artifact;
import dev.steppe.jobspec.job.Check;
import dev.steppe.jobspec.job.Connect;
import dev.steppe.jobspec.job.Constraint;
import dev.steppe.jobspec.job.Consul;
import dev.steppe.jobspec.job.CsiPlugin;
import dev.steppe.jobspec.job.Disconnect;
import dev.steppe.jobspec.job.DispatchPayload;
import dev.steppe.jobspec.job.Identity;
import dev.steppe.jobspec.job.Job;
import dev.steppe.jobspec.job.JobFile;
import dev.steppe.jobspec.job.Migrate;
import dev.steppe.jobspec.job.Network;
import dev.steppe.jobspec.job.Parameterized;
import dev.steppe.jobspec.job.Periodic;
import dev.steppe.jobspec.job.Reschedule;
import dev.steppe.jobspec.job.Resources;
import dev.steppe.jobspec.job.Restart;
import dev.steppe.jobspec.job.Scaling;
import dev.steppe.jobspec.job.Secret;
import dev.steppe.jobspec.job.Service;
import dev.steppe.jobspec.job.SourcePositions;
import dev.steppe.jobspec.job.Spread;
import dev.steppe.jobspec.job.Task;
import dev.steppe.jobspec.job.TaskGroup;
import dev.steppe.jobspec.job.Template;
import dev.steppe.jobspec.job.Update;
import dev.steppe.jobspec.job.Vault;
import dev.steppe.jobspec.job.Volume;
import dev.steppe.jobspec.job.VolumeMount;
import dev.steppe.jobspec.schema.BlockType;
import dev.steppe.jobspec.schema.Declaration;

/**
 * Finds everything that is wrong with a job. It agrees with Nomad, and also reports what Nomad
 * would let fail on a node. Whether Steppe can run the job is for {@link UnsupportedFeatures} to
 * say.
 */
public final class JobValidator {
  private JobValidator() {}

  public static Findings validate(JobFile file) {
    var report = new BlockContext.Collector(file.places());
    file.warnings().forEach(report.warnings()::add);
    return validate(file.job(), report);
  }

  public static Findings validate(Job job) {
    return validate(job, new BlockContext.Collector(SourcePositions.UNKNOWN));
  }

  private static Findings validate(Job job, BlockContext.Collector report) {
    visit(BlockContext.of(job, report));
    return new Findings(report.errors().list(), report.warnings().list());
  }

  private static void visit(BlockContext at) {
    if (at.hasOverflowed()) {
      return;
    }
    // A task's restart is a copy of its group's unless it says more, and one report is enough.
    if (at.isDirectlyIn(Task.class) && at.block().equals(at.group().restart())) {
      return;
    }
    DeclaredRules.check(at);
    rules(at);
    for (Declaration field : BlockType.of(at.block()).blockFields()) {
      if (field.compared()) {
        at.children(field).forEach(JobValidator::visit);
      }
    }
    if (at.block() instanceof Task task) {
      at.checkConfig(task, JobValidator::visit);
    }
  }

  private static void rules(BlockContext at) {
    switch (at.block()) {
      case Job job -> JobRules.job(job, at);
      case Periodic periodic -> JobRules.periodic(periodic, at);
      case Parameterized parameterized -> JobRules.parameterized(parameterized, at);
      case TaskGroup group -> GroupRules.group(group, at);
      case Scaling scaling -> GroupRules.scaling(scaling, at);
      case Network network -> GroupRules.network(network, at);
      case Volume volume -> VolumeRules.volume(volume, at);
      case CsiPlugin plugin -> VolumeRules.plugin(plugin, at);
      case Update update -> PolicyRules.update(update, at);
      case Migrate migrate -> PolicyRules.migrate(migrate, at);
      case Restart restart -> PolicyRules.restart(restart, at);
      case Reschedule reschedule -> PolicyRules.reschedule(reschedule, at);
      case Disconnect disconnect -> PolicyRules.disconnect(disconnect, at);
      case Constraint constraint -> PlacementRules.constraint(constraint, at);
      case Affinity affinity -> PlacementRules.affinity(affinity, at);
      case Spread spread -> PlacementRules.spread(spread, at);
      case Task task -> TaskRules.task(task, at);
      case Resources resources -> TaskRules.resources(resources, at);
      case Template template -> TaskRules.template(template, at);
      case Identity identity -> CredentialRules.identity(identity, at);
      case Vault vault -> CredentialRules.vault(vault, at);
      case Secret secret -> CredentialRules.secret(secret, at);
      case Artifact artifact -> TaskRules.staysInside(artifact.destination(), 1, at, "destination");
      case DispatchPayload payload -> TaskRules.staysInside(payload.file(), 2, at, "file");
      case VolumeMount mount -> TaskRules.volumeMount(mount, at);

      case Consul consul -> ServiceRules.consul(consul, at);
      case Service service -> ServiceRules.service(service, at);
      case Connect connect -> ServiceRules.connect(connect, at);
      case Check check -> CheckRules.check(check, at);
      default -> {}
    }
  }
}
