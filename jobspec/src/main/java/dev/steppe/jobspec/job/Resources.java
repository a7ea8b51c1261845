package dev.steppe.jobspec.job;

import static dev.steppe.jobspec.job.Effect.STORED;

import java.util.List;
import org.jspecify.annotations.Nullable;

/** What a task reserves on its node. */
public record Resources(
    @Field(json = "CPU", byDefault = "100", min = 0, doc = "CPU in MHz; 0 when `cores` is set.")
        int cpu,
    @Field(min = 0, doc = "Whole CPU cores, instead of `cpu`.") int cores,
    @Field(hcl = "memory", json = "MemoryMB", byDefault = "300", min = 10, doc = "Memory in MB.")
        int memoryMb,
    @Field(
            hcl = "memory_max",
            json = "MemoryMaxMB",
            implied = "0",
            min = -1,
            doc = "Memory in MB that the task may grow to.")
        int memoryMaxMb,
    @Field(
            hcl = "secrets",
            json = "SecretsMB",
            implied = "0",
            min = 0,
            doc = "The most that the secrets folder may hold, in MB. With 0, as much as `memory`.")
        int secretsMb,
    @Field(
            hcl = "disk",
            json = "DiskMB",
            implied = "0",
            effect = STORED,
            deprecated =
                "reserves nothing, as in Nomad; set the group's ephemeral_disk.size instead",
            doc = "Disk space in MB.")
        int diskMb,
    @Field(
            json = "IOPS",
            implied = "0",
            effect = STORED,
            deprecated = "reserves nothing, as in Nomad; remove it",
            doc = "Disk operations a second.")
        int iops,
    @Field(
            hcl = "network",
            ordered = true,
            deprecated = "is deprecated; declare the network in the group instead",
            doc = "A network for this task alone.")
        List<Network> networks,
    @Field(hcl = "device", doc = "Devices, such as GPUs.") List<Device> devices,
    @Field(json = "NUMA", supported = false, doc = "How cores are chosen on a NUMA machine.")
        @Nullable Numa numa) {

  public Resources {
    networks = List.copyOf(networks);
    devices = List.copyOf(devices);
  }

  /** How cores are chosen on a NUMA machine. */
  public record Numa(
      @Field(
              byDefault = "none",
              oneOf = {"none", "prefer", "require"},
              doc = "How strongly cores must share a NUMA node.")
          String affinity,
      @Field(doc = "Devices that must share that node.") List<String> devices) {

    public Numa {
      devices = List.copyOf(devices);
    }
  }
}
