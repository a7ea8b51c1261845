package dev.steppe.jobspec.job;

import java.util.List;
import java.util.stream.Stream;

/** Which identities a task has, under which names. */
public final class Identities {
  public static final String DEFAULT = "default";

  /** The audience of the identities that Steppe's own API takes. */
  public static final String API_AUDIENCE = "nomadproject.io";

  private Identities() {}

  /** The task's own and those of its services, each with its name and service filled in. */
  public static List<Identity> of(TaskGroup group, Task task) {
    Stream<Service> services =
        Stream.concat(
            task.services().stream(),
            group.services().stream()
                .filter(service ->
                    service.task().isEmpty() ? task.isMain() : service.task().equals(task.name())));
    return Stream.concat(
            task.identities().stream().map(own -> named(own, DEFAULT)),
            services.flatMap(service ->
                Stream.ofNullable(service.identity())
                    .map(given ->
                        Copy.with(named(given, "service"), Identity::serviceName, service.name()))))
        .toList();
  }

  /** The name of the identity that logs in. A task that declares none is given one. */
  public static String nameFor(Vault vault) {
    return "vault_" + vault.cluster();
  }

  private static Identity named(Identity identity, String otherwise) {
    return identity.isDefault() ? Copy.with(identity, Identity::name, otherwise) : identity;
  }
}
