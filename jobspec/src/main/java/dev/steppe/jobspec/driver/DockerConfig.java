package dev.steppe.jobspec.driver;

import static dev.steppe.jobspec.job.Field.Secret.ALWAYS;
import static dev.steppe.jobspec.job.Field.Secret.BY_NAME;

import dev.steppe.jobspec.job.Copy;
import dev.steppe.jobspec.job.Field;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** The {@code config} of a {@code docker} task. */
public record DockerConfig(
    @Field(required = true, doc = "The image to run.") String image,
    @Field(byDefault = "5m", doc = "How long a pull may take.") String imagePullTimeout,
    @Field(doc = "Pulls the image even if the node has it.") boolean forcePull,
    @Field(doc = "An image archive to load, inside the task's folder.") String load,
    @Field(doc = "Credentials for the registry.") @Nullable Auth auth,
    @Field(doc = "Pulls without credentials if looking them up fails.") boolean authSoftFail,
    @Field(doc = "Replaces the image's command.") String command,
    @Field(ordered = true, doc = "The command's arguments.") List<String> args,
    @Field(ordered = true, doc = "Replaces the image's entry point.") List<String> entrypoint,
    @Field(doc = "The folder to start in.") String workDir,
    @Field(doc = "The container's host name.") String hostname,
    @Field(secret = BY_NAME, doc = "The container's labels.") Map<String, String> labels,
    @Field(doc = "Runs an init process.") boolean init,
    @Field(doc = "Keeps standard input open.") boolean interactive,
    @Field(doc = "Gives the container a terminal.") boolean tty,
    @Field(doc = "The OCI runtime.") String runtime,
    @Field(
            oneOf = {"hyperv", "process"},
            supported = false,
            doc = "The isolation mode on Windows.")
        String isolation,
    @Field(doc = "Docker's logging driver.") @Nullable Logging logging,
    @Field(doc = "The image's own health check.") @Nullable Healthchecks healthchecks,
    @Field(min = 0, supported = false, doc = "Attempts to remove a container of the same name.")
        int containerExistsAttempts,
    @Field(doc = "Labels of the ports to publish.") List<String> ports,
    @Field(doc = "The container's port for each label of a task-level network.")
        Map<String, String> portMap,
    @Field(doc = "Docker's network mode.") String networkMode,
    @Field(doc = "The container's aliases on that network.") List<String> networkAliases,
    @Field(doc = "Its IPv4 address there.") String ipv4Address,
    @Field(doc = "Its IPv6 address there.") String ipv6Address,
    @Field(doc = "Advertises that address for services.") boolean advertiseIpv6Address,
    @Field(doc = "Its MAC address.") String macAddress,
    @Field(ordered = true, doc = "Name servers.") List<String> dnsServers,
    @Field(ordered = true, doc = "Search domains.") List<String> dnsSearchDomains,
    @Field(doc = "Resolver options.") List<String> dnsOptions,
    @Field(doc = "Entries for `/etc/hosts`, as `host:address`.") List<String> extraHosts,
    @Field(doc = "Bind mounts, as `source:target`.") List<String> volumes,
    @Field(doc = "The driver of named volumes.") String volumeDriver,
    @Field(doc = "A volume, bind or tmpfs mount.") List<DockerMount> mount,
    @Field(doc = "Devices of the node.") List<HostDevice> devices,
    @Field(doc = "Makes the root file system read-only.") boolean readonlyRootfs,
    @Field(doc = "Options of the storage driver.") Map<String, String> storageOpt,
    @Field(doc = "Gives the container full access to the node.") boolean privileged,
    @Field(doc = "Capabilities to add.") List<String> capAdd,
    @Field(doc = "Capabilities to drop.") List<String> capDrop,
    @Field(doc = "Security options.") List<String> securityOpt,
    @Field(doc = "Further groups for the container's user.") List<String> groupAdd,
    @Field(doc = "The PID namespace.") String pidMode,
    @Field(doc = "The IPC namespace.") String ipcMode,
    @Field(doc = "The UTS namespace.") String utsMode,
    @Field(doc = "The user namespace.") String usernsMode,
    @Field(
            oneOf = {"host", "private"},
            doc = "The cgroup namespace.")
        String cgroupns,
    @Field(doc = "Kernel parameters.") Map<String, String> sysctl,
    @Field(doc = "Resource limits.") Map<String, String> ulimit,
    @Field(min = 0, doc = "The size of `/dev/shm` in bytes.") long shmSize,
    @Field(doc = "The most processes.") long pidsLimit,
    @Field(min = 0, doc = "A hard memory limit in MB.") long memoryHardLimit,
    @Field(doc = "Makes the task's CPU a hard limit.") boolean cpuHardLimit,
    @Field(
            byDefault = "100000",
            min = 0,
            max = 1000000,
            doc = "The period of that limit in microseconds.")
        long cpuCfsPeriod,
    @Field(doc = "The CPUs to run on.") String cpusetCpus,
    @Field(min = 0, max = 1000, doc = "How readily the kernel kills the task when memory runs out.")
        int oomScoreAdj) {

  public DockerConfig {
    args = List.copyOf(args);
    entrypoint = List.copyOf(entrypoint);
    labels = Copy.ordered(labels);
    ports = List.copyOf(ports);
    portMap = Copy.ordered(portMap);
    networkAliases = List.copyOf(networkAliases);
    dnsServers = List.copyOf(dnsServers);
    dnsSearchDomains = List.copyOf(dnsSearchDomains);
    dnsOptions = List.copyOf(dnsOptions);
    extraHosts = List.copyOf(extraHosts);
    volumes = List.copyOf(volumes);
    mount = List.copyOf(mount);
    devices = List.copyOf(devices);
    storageOpt = Copy.ordered(storageOpt);
    capAdd = List.copyOf(capAdd);
    capDrop = List.copyOf(capDrop);
    securityOpt = List.copyOf(securityOpt);
    groupAdd = List.copyOf(groupAdd);
    sysctl = Copy.ordered(sysctl);
    ulimit = Copy.ordered(ulimit);
  }

  /** Credentials for a registry. */
  public record Auth(
      @Field(doc = "The user.") String username,
      @Field(secret = ALWAYS, doc = "The password.") String password,
      @Field(doc = "The user's address.") String email,
      @Field(doc = "The registry.") String serverAddress) {}

  /** Docker's logging driver. */
  public record Logging(
      @Field(doc = "The driver.") String type,
      @Field(doc = "Another name for `type`.") String driver,
      @Field(secret = BY_NAME, doc = "Its options.") Map<String, String> config) {

    public Logging {
      config = Copy.ordered(config);
    }
  }

  /** An image's own health check. */
  public record Healthchecks(@Field(doc = "Turns it off.") boolean disable) {}

  /** A device of the node. */
  public record HostDevice(
      @Field(required = true, doc = "Its path on the node.") String hostPath,
      @Field(doc = "Its path in the container.") String containerPath,
      @Field(doc = "Any of `r`, `w` and `m`.") String cgroupPermissions) {}

  /** The older spelling. */
  record Extras(@Field(doc = "The same as `mount`, written as a list.") List<DockerMount> mounts) {}
}
