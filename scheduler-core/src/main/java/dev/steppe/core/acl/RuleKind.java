package dev.steppe.core.acl;

import static dev.steppe.core.acl.Capability.ALLOC_EXEC;
import static dev.steppe.core.acl.Capability.ALLOC_LIFECYCLE;
import static dev.steppe.core.acl.Capability.CSI_LIST_VOLUME;
import static dev.steppe.core.acl.Capability.CSI_MOUNT_VOLUME;
import static dev.steppe.core.acl.Capability.CSI_READ_VOLUME;
import static dev.steppe.core.acl.Capability.CSI_WRITE_VOLUME;
import static dev.steppe.core.acl.Capability.DISPATCH_JOB;
import static dev.steppe.core.acl.Capability.HOST_VOLUME_CREATE;
import static dev.steppe.core.acl.Capability.HOST_VOLUME_DELETE;
import static dev.steppe.core.acl.Capability.HOST_VOLUME_READ;
import static dev.steppe.core.acl.Capability.HOST_VOLUME_REGISTER;
import static dev.steppe.core.acl.Capability.HOST_VOLUME_WRITE;
import static dev.steppe.core.acl.Capability.LIST_JOBS;
import static dev.steppe.core.acl.Capability.LIST_SCALING_POLICIES;
import static dev.steppe.core.acl.Capability.PARSE_JOB;
import static dev.steppe.core.acl.Capability.READ_FS;
import static dev.steppe.core.acl.Capability.READ_JOB;
import static dev.steppe.core.acl.Capability.READ_JOB_SCALING;
import static dev.steppe.core.acl.Capability.READ_LOGS;
import static dev.steppe.core.acl.Capability.READ_SCALING_POLICY;
import static dev.steppe.core.acl.Capability.SCALE_JOB;
import static dev.steppe.core.acl.Capability.SUBMIT_JOB;
import static dev.steppe.core.acl.VolumeCapability.MOUNT_READONLY;
import static dev.steppe.core.acl.VolumeCapability.MOUNT_READWRITE;

import java.util.Map;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/**
 * The words that one kind of rule takes in {@code policy} and in {@code capabilities}, besides
 * {@code deny}.
 */
record RuleKind<C>(Map<String, Set<C>> policies, Map<String, Set<C>> capabilities) {
  static final RuleKind<Capability> NAMESPACE =
      new RuleKind<>(
          Map.of(
              "read",
                  Set.of(
                      CSI_LIST_VOLUME,
                      CSI_READ_VOLUME,
                      HOST_VOLUME_READ,
                      LIST_JOBS,
                      PARSE_JOB,
                      READ_JOB,
                      READ_JOB_SCALING,
                      LIST_SCALING_POLICIES,
                      READ_SCALING_POLICY),
              "scale",
                  Set.of(READ_JOB_SCALING, SCALE_JOB, LIST_SCALING_POLICIES, READ_SCALING_POLICY),
              "write",
                  Set.of(
                      LIST_JOBS,
                      PARSE_JOB,
                      READ_JOB,
                      READ_JOB_SCALING,
                      SCALE_JOB,
                      LIST_SCALING_POLICIES,
                      READ_SCALING_POLICY,
                      SUBMIT_JOB,
                      DISPATCH_JOB,
                      READ_LOGS,
                      READ_FS,
                      ALLOC_EXEC,
                      ALLOC_LIFECYCLE,
                      CSI_LIST_VOLUME,
                      CSI_READ_VOLUME,
                      CSI_WRITE_VOLUME,
                      CSI_MOUNT_VOLUME,
                      HOST_VOLUME_READ,
                      HOST_VOLUME_CREATE)),
          words(
              Capability.values(),
              Map.of(
                  READ_FS,
                  Set.of(READ_LOGS),
                  CSI_READ_VOLUME,
                  Set.of(CSI_LIST_VOLUME),
                  CSI_MOUNT_VOLUME,
                  Set.of(CSI_LIST_VOLUME),
                  HOST_VOLUME_CREATE,
                  Set.of(HOST_VOLUME_READ),
                  HOST_VOLUME_REGISTER,
                  Set.of(HOST_VOLUME_READ, HOST_VOLUME_CREATE),
                  HOST_VOLUME_WRITE,
                  Set.of(
                      HOST_VOLUME_READ,
                      HOST_VOLUME_CREATE,
                      HOST_VOLUME_REGISTER,
                      HOST_VOLUME_DELETE))));

  static final RuleKind<VariableCapability> VARIABLES =
      new RuleKind<>(
          Map.of(),
          words(
              VariableCapability.values(),
              Map.of(
                  VariableCapability.READ,
                  Set.of(VariableCapability.LIST),
                  VariableCapability.WRITE,
                  Set.of(VariableCapability.LIST))));

  static final RuleKind<VolumeCapability> HOST_VOLUME =
      new RuleKind<>(
          Map.of("read", Set.of(MOUNT_READONLY), "write", Set.of(MOUNT_READONLY, MOUNT_READWRITE)),
          words(VolumeCapability.values(), Map.of(MOUNT_READWRITE, Set.of(MOUNT_READONLY))));

  static final RuleKind<PoolCapability> NODE_POOL =
      new RuleKind<>(
          Map.of("read", Set.of(PoolCapability.READ), "write", Set.of(PoolCapability.values())),
          words(PoolCapability.values(), Map.of()));

  /** By the name of the block. */
  static final Map<String, RuleKind<Privilege>> CLUSTER =
      Map.of(
          "node",
          levels(Privilege.NODE_READ, Privilege.NODE_WRITE),
          "agent",
          levels(Privilege.AGENT_READ, Privilege.AGENT_WRITE),
          "operator",
          levels(Privilege.OPERATOR_READ, Privilege.OPERATOR_WRITE),
          "quota",
          levels(Privilege.QUOTA_READ, Privilege.QUOTA_WRITE),
          "plugin",
          new RuleKind<>(
              Map.of(
                  "list",
                  Set.of(Privilege.PLUGIN_LIST),
                  "read",
                  Set.of(Privilege.PLUGIN_LIST, Privilege.PLUGIN_READ),
                  "write",
                  Set.of(Privilege.PLUGIN_LIST, Privilege.PLUGIN_READ)),
              Map.of()));

  private static RuleKind<Privilege> levels(Privilege read, Privilege write) {
    return new RuleKind<>(Map.of("read", Set.of(read), "write", Set.of(read, write)), Map.of());
  }

  private static <C extends Enum<C>> Map<String, Set<C>> words(C[] all, Map<C, Set<C>> includes) {
    return Stream.of(all)
        .collect(
            Collectors.toUnmodifiableMap(
                CapabilitySet::spelling,
                one ->
                    Stream.concat(Stream.of(one), includes.getOrDefault(one, Set.of()).stream())
                        .collect(Collectors.toUnmodifiableSet())));
  }
}
