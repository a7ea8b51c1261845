package dev.steppe.jobspec.validate;

import dev.steppe.jobspec.job.Identities;
import dev.steppe.jobspec.job.Identity;
import dev.steppe.jobspec.job.Secret;
import dev.steppe.jobspec.job.Service;
import dev.steppe.jobspec.job.Task;
import dev.steppe.jobspec.job.Vault;
import dev.steppe.jobspec.schema.Paths;
import java.util.List;
import java.util.Set;

/** Rules about a task's {@code identity}, {@code vault} and {@code secret} blocks. */
final class CredentialRules {
  private CredentialRules() {}

  static void task(Task task, BlockContext at) {
    List<String> names = Identities.of(at.group(), task).stream().map(Identity::name).toList();
    names.stream()
        .filter(name -> names.indexOf(name) != names.lastIndexOf(name))
        .findFirst()
        .ifPresent(name ->
            at.error(
                "identities",
                name.equals(Identities.DEFAULT)
                    ? "needs a name when a task has several"
                    : "has the name %s twice, counting those of the task's services"
                        .formatted(Paths.quote(name))));
  }

  static void identity(Identity identity, BlockContext at) {
    boolean ofService = at.isDirectlyIn(Service.class);
    boolean forApi = identity.isDefault() && !ofService;
    at.errorIf(
        !identity.name().matches("[\\w-]{0,128}"),
        "name",
        "may have only letters, digits, - and _, and at most 128 of them");
    at.errorIf(
        forApi && !identity.ttl().isZero(),
        "ttl",
        "cannot be set on the default identity, which ends with its allocation");
    at.errorIf(!identity.filepath().isEmpty() && !identity.file(), "filepath", "needs file = true");
    at.errorIf(
        !ofService && !identity.serviceName().isEmpty(),
        "serviceName",
        "can be set only in a service's identity");
    TaskRules.staysInside(identity.filepath(), 1, at, "filepath");
    boolean signals = identity.changeMode().equals("signal");
    at.errorIf(
        signals == identity.changeSignal().isEmpty(),
        "changeSignal",
        "goes together with change_mode = \"signal\"");
    TaskRules.signal(identity.changeSignal(), at, "changeSignal");
    if (!forApi && identity.audience().isEmpty()) {
      at.warn("audience", "is not set, so whoever is given the token can pass it on to others");
    }
    if (!forApi && identity.ttl().isZero()) {
      at.warn("ttl", "is not set, so others will take the token after its allocation has ended");
    }
    if (identity.env() && identity.ttl().isPositive() && !identity.changeMode().equals("restart")) {
      at.warn("env", "keeps the first token after it has expired, unless change_mode is restart");
    }
    if (identity.name().startsWith("vault_")
        && at.within(Task.class)
            .map(Task::vault)
            .map(Identities::nameFor)
            .filter(identity.name()::equals)
            .isEmpty()) {
      at.warn(
          "name", "is that of a login to Vault, but the task has no vault block for that cluster");
    }
  }

  static void vault(Vault vault, BlockContext at) {
    at.errorIf(
        !vault.cluster().matches("[\\w-]{1,100}"),
        "cluster",
        "may have only letters, digits, - and _, and at most 100 of them");
    at.errorIf(
        !vault.namespace().matches("\\p{Graph}*"),
        "namespace",
        "must be one word of printable ASCII");
    at.errorIf(
        vault.changeMode().equals("signal") && vault.changeSignal().isEmpty(),
        "changeSignal",
        "is required when change_mode is signal");
    TaskRules.signal(vault.changeSignal(), at, "changeSignal");
  }

  static void secret(Secret secret, BlockContext at) {
    at.blockErrorIf(
        !secret.name().matches("\\w{1,128}"),
        "needs a name of letters, digits and _, and at most 128 of them");

    switch (secret.provider()) {
      case "vault" -> {
        at.errorIf(
            at.within(Task.class).map(Task::vault).isEmpty(),
            "provider",
            "is vault, but the task has no vault block");
        config(secret, "engine", List.of("kv", "kv_v2"), at);
      }
      case "nomad" -> config(secret, "namespace", List.of(at.job().namespace()), at);
      default -> {}
    }
  }

  private static void config(Secret secret, String key, List<String> values, BlockContext at) {
    at.errorIf(!Set.of(key).containsAll(secret.config().keySet()), "config", "takes only " + key);
    at.errorIf(
        secret.config().containsKey(key)
            && !values.contains(String.valueOf(secret.config().get(key))),
        "config",
        "can have only %s as its %s".formatted(String.join(" or ", values), key));
  }
}
