package dev.steppe.api.platform.auth;

import dev.steppe.api.platform.error.Refusal;
import dev.steppe.core.acl.Capability;
import dev.steppe.core.acl.Permissions;
import dev.steppe.core.acl.PoolCapability;
import dev.steppe.core.acl.Privilege;
import dev.steppe.core.acl.VariableCapability;
import dev.steppe.core.acl.WorkloadScope;
import dev.steppe.jobspec.job.Job;
import dev.steppe.jobspec.job.TaskGroup;
import dev.steppe.jobspec.job.Volume;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.UUID;
import java.util.function.Function;
import java.util.function.Supplier;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;
import org.springframework.security.core.Authentication;
import org.springframework.security.core.context.SecurityContextHolder;
import org.springframework.security.web.authentication.preauth.PreAuthenticatedAuthenticationToken;

/** Who makes a request, and what they may do. A controller method receives one by declaring it. */
public final class Caller {
  private static final String ANONYMOUS = "anonymous";

  /** Everyone, while access control is off. */
  public static final Caller UNRESTRICTED =
      new Caller(null, ANONYMOUS, "", true, Permissions.NONE, "");

  /** The server's own threads, which ask no one's leave and so need no permissions. */
  public static final Caller SERVER = new Caller(null, "steppe", "", false, null, "");

  private final @Nullable UUID accessor;
  private final String name;
  private final String account;
  private final boolean management;
  private final boolean known;
  private final Permissions permissions;
  private final String handicap;
  private final Object grounds;
  private final @Nullable Supplier<Caller> refresh;

  private Caller(
      @Nullable UUID accessor,
      String name,
      String account,
      boolean management,
      @Nullable Permissions permissions,
      String handicap) {
    this.accessor = accessor;
    this.name = name;
    this.account = account;
    this.management = management;
    this.known = permissions != null;
    this.permissions = Objects.requireNonNullElse(permissions, Permissions.NONE);
    this.handicap = handicap;
    this.grounds = "";
    this.refresh = null;
  }

  private Caller(Caller plain, Object grounds, Supplier<Caller> refresh) {
    this.accessor = plain.accessor;
    this.name = plain.name;
    this.account = plain.account;
    this.management = plain.management;
    this.known = plain.known;
    this.permissions = plain.permissions;
    this.handicap = plain.handicap;
    this.grounds = grounds;
    this.refresh = refresh;
  }

  /**
   * This caller, able to tell how it stands later.
   *
   * @param grounds what its permissions were made of, and equal for as long as they stay the same
   */
  public Caller refreshable(Object grounds, Supplier<Caller> refresh) {
    return new Caller(this, grounds, refresh);
  }

  /** The same caller as things stood a moment ago, for a request that stays open. */
  public Caller refreshed() {
    return refresh == null ? this : refresh.get();
  }

  boolean hasSameRightsAs(Caller other) {
    return management == other.management && grounds.equals(other.grounds);
  }

  public static Caller manager(UUID accessor, String name, String account) {
    return new Caller(accessor, name, account, true, Permissions.NONE, "");
  }

  public static Caller client(UUID accessor, String name, String account, Permissions permissions) {
    return new Caller(accessor, name, account, false, permissions, "");
  }

  /** A task, with the policies that are bound to it. */
  public static Caller task(WorkloadScope task, Permissions bound) {
    return new Caller(null, "task " + task.describe(), "", false, bound.heldBy(task), "");
  }

  /** Someone who sent no token; {@code policy} is the anonymous one, if there is one. */
  public static Caller anonymous(@Nullable Permissions policy) {
    return new Caller(null, ANONYMOUS, "", false, policy, "the request has no token");
  }

  /** Someone whose token is no good, for the reason given. */
  public static Caller rejected(String reason) {
    return new Caller(null, ANONYMOUS, "", false, null, reason);
  }

  /** The caller of the request that this thread serves. */
  public static Caller current() {
    Authentication authentication = SecurityContextHolder.getContext().getAuthentication();
    return authentication != null && authentication.getPrincipal() instanceof Caller caller
        ? caller
        : SERVER;
  }

  /** What a filter chain stores to make this the {@link #current} caller. */
  public Authentication authentication() {
    return new PreAuthenticatedAuthenticationToken(this, "", List.of());
  }

  /** The public ID of the caller's token. */
  public Optional<UUID> accessor() {
    return Optional.ofNullable(accessor);
  }

  /** The task whose identity the caller presents. */
  public Optional<WorkloadScope> workload() {
    return permissions.holder();
  }

  /** The name of the caller's token, which may be empty. */
  public String name() {
    return name;
  }

  /**
   * The issuer and subject of whoever signed in, the same under all their tokens. Otherwise empty.
   */
  public String account() {
    return account;
  }

  /** Whether the caller presented a valid token. */
  public boolean hasToken() {
    return accessor != null;
  }

  /** Whether a valid token or the anonymous policy speaks for the caller. */
  public boolean isKnown() {
    return known;
  }

  public boolean isManagement() {
    return management;
  }

  public boolean can(Capability capability, String namespace) {
    return management || permissions.allows(capability, namespace);
  }

  public boolean can(VariableCapability capability, String namespace, String path) {
    return management || permissions.allows(capability, namespace, path);
  }

  public boolean can(PoolCapability capability, String pool) {
    return management || permissions.allows(capability, pool);
  }

  public boolean can(Privilege privilege) {
    return management || permissions.allows(privilege);
  }

  /** What a task wrote is its log, wherever it is quoted. */
  public boolean readsLogsIn(String namespace) {
    return can(Capability.READ_LOGS, namespace);
  }

  public boolean writesSomeVariable() {
    return management || permissions.allowsWritingSomeVariable();
  }

  public boolean canSomewhere(Capability capability) {
    return management || permissions.allowsSomewhere(capability);
  }

  /** Whether the caller may do anything at all in the namespace, and so may know of it. */
  public boolean sees(String namespace) {
    return management || permissions.allowsSomethingIn(namespace);
  }

  /** The items in whose namespace the caller has the capability. */
  public <T> List<T> visible(List<T> items, Capability capability, Function<T, String> namespace) {
    Map<String, Boolean> verdicts = new HashMap<>();
    return items.stream()
        .filter(
            item -> verdicts.computeIfAbsent(namespace.apply(item), name -> can(capability, name)))
        .toList();
  }

  public void require(Capability capability, String namespace) {
    requireAny(List.of(capability), namespace);
  }

  public void requireAny(List<Capability> capabilities, String namespace) {
    check(
        capabilities.stream().anyMatch(capability -> can(capability, namespace)),
        "%s in namespace \"%s\""
            .formatted(
                capabilities.stream().map(Capability::wireName).collect(Collectors.joining(" or ")),
                namespace));
  }

  public void require(VariableCapability capability, String namespace, String path) {
    check(
        can(capability, namespace, path),
        "%s on this variable path in namespace \"%s\"".formatted(capability.wireName(), namespace));
  }

  public void require(PoolCapability capability, String pool) {
    check(can(capability, pool), "%s on this node pool".formatted(capability.wireName()));
  }

  public void require(Privilege privilege) {
    check(can(privilege), privilege.wireName());
  }

  /** For before an ID is looked up, so that only those who could use it learn that it exists. */
  public void requireSomewhere(Capability capability) {
    check(canSomewhere(capability), capability.wireName());
  }

  public void requireManagement() {
    check(management, "a management token");
  }

  /** Refuses unless the caller may submit the job, mount its volumes and run its CSI plugins. */
  public void requireToRun(Job job) {
    require(Capability.SUBMIT_JOB, job.namespace());
    for (TaskGroup group : job.groups()) {
      group.volumes().forEach(volume -> requireToMount(volume, job.namespace()));
      if (group.tasks().stream().anyMatch(task -> task.csiPlugin() != null)) {
        require(Capability.CSI_REGISTER_PLUGIN, job.namespace());
      }
    }
  }

  boolean canUseSomeVariable() {
    return management || permissions.allowsSomeVariable();
  }

  /** Nomad's clients know a refusal by the words that it starts with. */
  void check(boolean allowed, String needed) {
    if (!allowed) {
      throw new Refusal(Refusal.Kind.FORBIDDEN, denial(needed));
    }
  }

  String denial(String needed) {
    return "Permission denied: this needs %s%s."
        .formatted(needed, handicap.isEmpty() ? "" : ", and " + handicap);
  }

  private void requireToMount(Volume volume, String namespace) {
    if (volume.isCsi()) {
      require(Capability.CSI_MOUNT_VOLUME, namespace);
      require(Privilege.PLUGIN_READ);
      return;
    }
    check(
        management || permissions.allowsMounting(volume.source(), !volume.writes()),
        "%s on host volume \"%s\""
            .formatted(volume.writes() ? "mount-readwrite" : "mount-readonly", volume.source()));
  }

  @Override
  public String toString() {
    return accessor == null ? name : "token " + accessor;
  }
}
