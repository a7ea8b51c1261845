package dev.steppe.jobspec.driver;

import static dev.steppe.jobspec.job.Field.Secret.ALWAYS;
import static dev.steppe.jobspec.job.Field.Secret.BY_NAME;

import dev.steppe.jobspec.job.Copy;
import dev.steppe.jobspec.job.Field;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** The {@code config} of a {@code podman} task. */
public record PodmanConfig(
    @Field(required = true, doc = "The image to run, with or without `docker://`.") String image,
    @Field(byDefault = "5m", doc = "How long a pull may take.") String imagePullTimeout,
    @Field(doc = "Pulls the image even if the node has it.") boolean forcePull,
    @Field(doc = "Credentials for the registry.") @Nullable Login auth,
    @Field(doc = "Pulls without credentials if looking them up fails.") boolean authSoftFail,
    @Field(supported = false, doc = "The operating system of the image to pull.") String os,
    @Field(supported = false, doc = "Its architecture.") String arch,
    @Field(supported = false, doc = "The variant of that architecture.") String variant,
    @Field(byDefault = "default", supported = false, doc = "Which of the node's engines runs it.")
        String socket,
    @Field(doc = "Replaces the image's command.") String command,
    @Field(ordered = true, doc = "The command's arguments.") List<String> args,
    @Field(ordered = true, doc = "Replaces the image's entry point.") List<String> entrypoint,
    @Field(doc = "The folder to start in.") String workingDir,
    @Field(doc = "The container's host name.") String hostname,
    @Field(secret = BY_NAME, doc = "The container's labels.") Map<String, String> labels,
    @Field(doc = "Runs an init process.") boolean init,
    @Field(supported = false, doc = "The node's program for that.") String initPath,
    @Field(doc = "Gives the container a terminal.") boolean tty,
    @Field(doc = "Where output goes.") @Nullable LogDriver logging,
    @Field(doc = "Labels of the ports to publish.") List<String> ports,
    @Field(doc = "The container's port for each label of a task-level network.")
        Map<String, String> portMap,
    @Field(doc = "Podman's network mode.") String networkMode,
    @Field(doc = "Its IPv4 address on that network.") String ipv4Address,
    @Field(doc = "Its IPv6 address there.") String ipv6Address,
    @Field(supported = false, doc = "Several addresses there.") List<String> staticIps,
    @Field(supported = false, doc = "Its MAC addresses.") List<String> staticMacs,
    @Field(doc = "Entries for `/etc/hosts`, as `host:address`.") List<String> extraHosts,
    @Field(doc = "Bind mounts, as `source:target` or `source:target:options`.")
        List<String> volumes,
    @Field(doc = "Paths at which to mount a tmpfs, each with any `:options`.") List<String> tmpfs,
    @Field(doc = "Devices of the node, as `path[:target][:permissions]`.") List<String> devices,
    @Field(doc = "Makes the root file system read-only.") boolean readonlyRootfs,
    @Field(doc = "Gives the container full access to the node.") boolean privileged,
    @Field(doc = "Capabilities to add.") List<String> capAdd,
    @Field(doc = "Capabilities to drop.") List<String> capDrop,
    @Field(doc = "Security options.") List<String> securityOpt,
    @Field(doc = "SELinux label options.") List<String> selinuxOpts,
    @Field(doc = "The AppArmor profile.") String apparmorProfile,
    @Field(doc = "The user namespace.") String userns,
    @Field(doc = "The IPC namespace.") String ipcMode,
    @Field(doc = "Kernel parameters.") Map<String, String> sysctl,
    @Field(doc = "Resource limits.") Map<String, String> ulimit,
    @Field(doc = "The size of `/dev/shm`, such as `64m`.") String shmSize,
    @Field(doc = "The most processes.") long pidsLimit,
    @Field(doc = "A soft memory limit, such as `100m`.") String memoryReservation,
    @Field(doc = "The limit of memory and swap together, or `-1` for none.") String memorySwap,
    @Field(min = 0, max = 100, doc = "How readily its memory is swapped out.") int memorySwappiness,
    @Field(doc = "Makes the task's CPU a hard limit.") boolean cpuHardLimit,
    @Field(
            byDefault = "100000",
            min = 0,
            max = 1000000,
            doc = "The period of that limit in microseconds.")
        long cpuCfsPeriod,
    @Field(min = 0, max = 1000, doc = "How readily the kernel kills the task when memory runs out.")
        int oomScoreAdj) {

  public PodmanConfig {
    args = List.copyOf(args);
    entrypoint = List.copyOf(entrypoint);
    ports = List.copyOf(ports);
    staticIps = List.copyOf(staticIps);
    staticMacs = List.copyOf(staticMacs);
    extraHosts = List.copyOf(extraHosts);
    volumes = List.copyOf(volumes);
    tmpfs = List.copyOf(tmpfs);
    devices = List.copyOf(devices);
    capAdd = List.copyOf(capAdd);
    capDrop = List.copyOf(capDrop);
    securityOpt = List.copyOf(securityOpt);
    selinuxOpts = List.copyOf(selinuxOpts);
    labels = Copy.ordered(labels);
    portMap = Copy.ordered(portMap);
    sysctl = Copy.ordered(sysctl);
    ulimit = Copy.ordered(ulimit);
  }

  /** Credentials for a registry. */
  public record Login(
      @Field(doc = "The user.") String username,
      @Field(secret = ALWAYS, doc = "The password.") String password,
      @Field(byDefault = "true", doc = "Requires HTTPS with a valid certificate.")
          boolean tlsVerify) {}

  /** Where a container's output goes. */
  public record LogDriver(
      @Field(
              byDefault = "nomad",
              oneOf = {"nomad", "journald"},
              doc = "The task's log files, or the journal as well.")
          String driver,
      @Field(doc = "The journal's `tag`.") Map<String, String> options) {

    public LogDriver {
      options = Copy.ordered(options);
    }
  }
}
