package dev.steppe.core.acl;

import dev.steppe.jobspec.hcl.source.Source;
import java.util.List;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** What some policies allow between them. What no rule allows is denied. */
public final class Permissions {
  public static final Permissions NONE = joining(List.of());

  private final Rules<Capability> namespaces;
  private final Rules<VariableCapability> variables;
  private final Rules<VolumeCapability> volumes;
  private final Rules<PoolCapability> pools;
  private final Rules<Privilege> cluster;
  private @Nullable WorkloadScope holder;

  Permissions(
      Rules<Capability> namespaces,
      Rules<VariableCapability> variables,
      Rules<VolumeCapability> volumes,
      Rules<PoolCapability> pools,
      Rules<Privilege> cluster) {
    this.namespaces = namespaces;
    this.variables = variables;
    this.volumes = volumes;
    this.pools = pools;
    this.cluster = cluster;
  }

  /**
   * Reads a policy, in HCL or JSON.
   *
   * @throws DiagnosticsException with everything that is wrong with it or not supported
   */
  public static Permissions read(Source policy) {
    return new PolicyReader().read(policy);
  }

  /** Rules with the same pattern add up, and among them a denial wins. */
  public static Permissions joining(List<Permissions> policies) {
    return new Permissions(
        Rules.joining(policies.stream().map(policy -> policy.namespaces)),
        Rules.joining(policies.stream().map(policy -> policy.variables)),
        Rules.joining(policies.stream().map(policy -> policy.volumes)),
        Rules.joining(policies.stream().map(policy -> policy.pools)),
        Rules.joining(policies.stream().map(policy -> policy.cluster)));
  }

  public boolean allows(Capability capability, String namespace) {
    CapabilitySet<Capability> grant = namespaces.about(namespace);
    return grant.allows(capability)
        || (capability == Capability.READ_SERVICES && isHome(namespace) && !grant.denied());
  }

  public boolean allows(VariableCapability capability, String namespace, String path) {
    CapabilitySet<VariableCapability> grant = variables.about(namespace, path);
    boolean own =
        holder != null
            && isHome(namespace)
            && holder.ownVariables().contains(path)
            && (capability == VariableCapability.READ || capability == VariableCapability.LIST);
    return !namespaces.about(namespace).denied()
        && (grant.allows(capability) || (own && !grant.denied()));
  }

  public boolean allows(Privilege privilege) {
    return cluster.about(privilege.block()).allows(privilege);
  }

  /** Whoever may read nodes sees their pools, and so may read any pool that is not denied. */
  public boolean allows(PoolCapability capability, String pool) {
    CapabilitySet<PoolCapability> grant = pools.about(pool);
    return grant.allows(capability)
        || (capability == PoolCapability.READ && !grant.denied() && allows(Privilege.NODE_READ));
  }

  public boolean allowsMounting(String hostVolume, boolean readOnly) {
    return volumes
        .about(hostVolume)
        .allows(readOnly ? VolumeCapability.MOUNT_READONLY : VolumeCapability.MOUNT_READWRITE);
  }

  /** Whether any rule has the capability, whichever namespaces it is about. */
  public boolean allowsSomewhere(Capability capability) {
    return namespaces.anyAllows(capability::equals)
        || (capability == Capability.READ_SERVICES && holder != null);
  }

  public boolean allowsSomeVariable() {
    return variables.anyAllows(_ -> true) || holder != null;
  }

  public boolean allowsWritingSomeVariable() {
    return variables.anyAllows(VariableCapability.WRITE::equals);
  }

  public boolean allowsSomethingIn(String namespace) {
    CapabilitySet<Capability> grant = namespaces.about(namespace);
    return !grant.denied()
        && (!grant.allowed().isEmpty()
            || isHome(namespace)
            || variables.allowsSomethingIn(namespace));
  }

  /**
   * With what any task may do unless it is denied: read its own variables, and its namespace's
   * services.
   */
  public Permissions heldBy(WorkloadScope task) {
    Permissions held = joining(List.of(this));
    held.holder = task;
    return held;
  }

  public Optional<WorkloadScope> holder() {
    return Optional.ofNullable(holder);
  }

  private boolean isHome(String namespace) {
    return holder != null && holder.namespace().equals(namespace);
  }
}
