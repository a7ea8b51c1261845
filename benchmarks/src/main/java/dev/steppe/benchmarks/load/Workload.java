package dev.steppe.benchmarks.load;

import dev.steppe.core.cluster.NodeProfile;
import dev.steppe.wire.json.JobDocument;
import java.util.Map;
import tools.jackson.databind.json.JsonMapper;

/** The nodes and jobs of a run. */
final class Workload {
  static final String GROUP = "app";
  static final String TASK = "main";

  private static final int DATACENTERS = 4;
  private static final int CPU_MHZ = 100;
  private static final int MEMORY_MB = 256;
  private static final int DISK_MB = 1_000_000;

  private Workload() {}

  /** A node with room for that many instances of {@link #service}. */
  static NodeProfile node(int number, int room) {
    return new NodeProfile(
        "node-" + number,
        "dc" + number % DATACENTERS,
        "default",
        "",
        "127.0.0.1",
        null,
        Map.of("kernel.name", "linux", "driver.raw_exec", "1"),
        Map.of(),
        Map.of("raw_exec", new NodeProfile.Driver(true, "Healthy")),
        new NodeProfile.Capacity(
            (long) room * CPU_MHZ, 8, (long) room * MEMORY_MB, DISK_MB, 20_000, 32_000));
  }

  static String jobId(int number) {
    return "job-" + number;
  }

  /** A service. Another release replaces its instances. */
  static JobDocument service(String id, int count, int release) {
    return job(id, count, release, CPU_MHZ, MEMORY_MB);
  }

  /** The same, with a service of its own name in Steppe's catalog. */
  static JobDocument registered(String id, int count) {
    JobDocument job = service(id, count, 0);
    job.json()
        .at("/TaskGroups/0")
        .asObject()
        .putArray("Services")
        .addObject()
        .put("Name", id)
        .put("Provider", "nomad")
        .put("PortLabel", "http");
    return job;
  }

  /** The same, with instances so small that they fit into a full cluster. */
  static JobDocument smallService(String id, int count) {
    return job(id, count, 0, 1, 10);
  }

  private static JobDocument job(String id, int count, int release, int cpuMhz, int memoryMb) {
    String json =
        """
        {
          "ID": "%s", "Type": "service",
          "Constraints": [{"LTarget": "${attr.kernel.name}", "Operand": "=", "RTarget": "linux"}],
          "Spreads": [{"Attribute": "${node.datacenter}", "Weight": 50}],
          "TaskGroups": [{
            "Name": "%s", "Count": %d,
            "Update": {"MaxParallel": 10},
            "Networks": [{"DynamicPorts": [{"Label": "http"}]}],
            "Tasks": [{
              "Name": "%s", "Driver": "raw_exec", "Config": {"command": "/bin/true"},
              "Env": {"RELEASE": "%d"}, "Resources": {"CPU": %d, "MemoryMB": %d}}]}]}
        """
            .formatted(id, GROUP, count, TASK, release, cpuMhz, memoryMb);
    return new JobDocument(JsonMapper.shared().readTree(json));
  }
}
