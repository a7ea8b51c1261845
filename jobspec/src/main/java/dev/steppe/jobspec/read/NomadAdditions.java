package dev.steppe.jobspec.read;

import dev.steppe.jobspec.connect.ConnectFolding;
import dev.steppe.jobspec.job.Constraint;
import dev.steppe.jobspec.job.Copy;
import dev.steppe.jobspec.job.Identity;
import dev.steppe.jobspec.schema.BlockBuilder;
import dev.steppe.jobspec.schema.Defaults;
import java.time.Duration;
import java.util.List;
import java.util.Set;
import java.util.function.Predicate;
import java.util.regex.Pattern;

/**
 * Takes out what a Nomad server adds to any job, so that a job read back from one means the same as
 * its file. What it adds for Connect is {@link ConnectFolding}'s to undo.
 */
final class NomadAdditions {
  private static final List<String> IMPLICIT_AUDIENCE = List.of("nomadproject.io");

  private static final Set<Constraint> IMPLICIT_CONSTRAINTS =
      Set.of(
          new Constraint("${attr.consul.version}", "semver", ">= 1.8.0"),
          new Constraint("${attr.vault.version}", "semver", ">= 0.6.1"),
          new Constraint("${attr.nomad.service_discovery}", "=", "true"),
          new Constraint("${attr.nomad.version}", "semver", ">= 1.4.0"),
          new Constraint("${attr.nomad.version}", "semver", ">= 1.7.0-a"));

  /** Those of bridge networks, secret providers and named Vault clusters. No node here has them. */
  private static final Pattern IMPLICIT_ATTRIBUTES =
      Pattern.compile(
          "\\$\\{attr\\.(plugins\\.cni\\.version\\..+|(plugins\\.secrets|vault)\\..+\\.version)}");

  private NomadAdditions() {}

  static void remove(BlockBuilder group) {
    List<BlockBuilder> tasks = group.blocks("tasks");
    // Only a Nomad server writes this identity. Without it, a constraint is the author's own.
    if (tasks.stream()
        .flatMap(task -> task.blocks("identities").stream())
        .anyMatch(NomadAdditions::isFromServer)) {
      removeIf(group, "constraints", NomadAdditions::isImplicitConstraint);
      removeServiceIdentities(group);
      for (BlockBuilder task : tasks) {
        removeIf(task, "constraints", NomadAdditions::isImplicitConstraint);
        removeIf(task, "identities", NomadAdditions::isForLoggingIn);
        removeServiceIdentities(task);
      }
    }
    tasks.forEach(task -> removeIf(task, "identities", NomadAdditions::isImplicitIdentity));
  }

  private static boolean isFromServer(BlockBuilder identity) {
    return identity.text("name").equals("default")
        && IMPLICIT_AUDIENCE.equals(identity.get("audience"));
  }

  private static boolean isImplicitConstraint(BlockBuilder builder) {
    var constraint = (Constraint) builder.toRecord();
    return IMPLICIT_CONSTRAINTS.contains(constraint)
        || IMPLICIT_ATTRIBUTES.matcher(constraint.attribute()).matches()
        || (constraint.attribute().equals("${attr.os.signals}")
            && constraint.operator().equals("set_contains"));
  }

  /** Whether this is the identity that every task has, and that the task never sees. */
  private static boolean isImplicitIdentity(BlockBuilder builder) {
    var identity = (Identity) builder.toRecord();
    return identity.isDefault()
        && IMPLICIT_AUDIENCE.containsAll(identity.audience())
        && Copy.with(Copy.with(identity, Identity::name, ""), Identity::audience, List.of())
            .equals(Defaults.of(Identity.class));
  }

  /** For Consul, a node uses its own token. For Vault, it makes just this identity by itself. */
  private static boolean isForLoggingIn(BlockBuilder builder) {
    var identity = (Identity) builder.toRecord();
    boolean usualForVault =
        identity.name().startsWith("vault_")
            && identity.audience().equals(List.of("vault.io"))
            && identity.ttl().equals(Duration.ofHours(1));
    return !identity.env()
        && !identity.file()
        && (usualForVault || identity.name().startsWith("consul_"));
  }

  private static void removeServiceIdentities(BlockBuilder parent) {
    parent.blocks("services").forEach(service -> service.take("identity"));
  }

  private static void removeIf(BlockBuilder parent, String name, Predicate<BlockBuilder> added) {
    parent.set(name, parent.blocks(name).stream().filter(added.negate()).toList());
  }
}
