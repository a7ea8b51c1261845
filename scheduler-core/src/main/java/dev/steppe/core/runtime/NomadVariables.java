package dev.steppe.core.runtime;

import static java.util.stream.Collectors.joining;

import dev.steppe.core.cluster.Allocation;
import dev.steppe.core.cluster.Grant.BoundPort;
import dev.steppe.core.cluster.Grant.TaskShare;
import dev.steppe.core.cluster.Node;
import dev.steppe.core.job.Job;
import dev.steppe.core.job.Task;
import java.util.HashMap;
import java.util.Map;
import java.util.regex.Pattern;

/** The {@code NOMAD_*} variables that describe an allocation to its tasks. */
final class NomadVariables {
  private static final int SHORT_ID_LENGTH = 8;
  private static final Pattern UNSAFE_IN_NAME = Pattern.compile("[^\\w.]");

  private NomadVariables() {}

  static Map<String, String> ofGroup(Job job, Allocation allocation, Node node) {
    String id = allocation.id().toString();
    Map<String, String> variables = new HashMap<>();
    variables.put("NOMAD_ALLOC_ID", id);
    variables.put("NOMAD_SHORT_ALLOC_ID", id.substring(0, SHORT_ID_LENGTH));
    variables.put("NOMAD_ALLOC_NAME", allocation.name());
    variables.put("NOMAD_ALLOC_INDEX", String.valueOf(allocation.slot()));
    variables.put("NOMAD_GROUP_NAME", allocation.group());
    variables.put("NOMAD_JOB_ID", job.id());
    variables.put("NOMAD_JOB_NAME", job.name());
    variables.put("NOMAD_NAMESPACE", job.namespace());
    variables.put("NOMAD_REGION", job.region());
    variables.put("NOMAD_DC", node.profile().datacenter());
    if (!job.parentId().isEmpty()) {
      variables.put("NOMAD_JOB_PARENT_ID", job.parentId());
    }
    allocation.intent().grant().ports().forEach(port -> addPort(variables, port));
    return variables;
  }

  static Map<String, String> ofTask(Allocation allocation, Task task) {
    Map<String, String> variables = new HashMap<>();
    variables.put("NOMAD_TASK_NAME", task.name());
    TaskShare share = allocation.intent().grant().tasks().get(task.name());
    if (share == null) {
      return variables;
    }
    variables.put("NOMAD_CPU_LIMIT", String.valueOf(share.cpuMhz()));
    variables.put("NOMAD_MEMORY_LIMIT", String.valueOf(share.memoryMb()));
    if (share.memoryMaxMb() > 0) {
      variables.put("NOMAD_MEMORY_MAX_LIMIT", String.valueOf(share.memoryMaxMb()));
    }
    if (!share.cores().isEmpty()) {
      variables.put(
          "NOMAD_CPU_CORES", share.cores().stream().map(String::valueOf).collect(joining(",")));
    }
    return variables;
  }

  /** The name as a shell can read it. */
  static String safeName(String name) {
    return UNSAFE_IN_NAME.matcher(name).replaceAll("_");
  }

  private static void addPort(Map<String, String> variables, BoundPort port) {
    String host = port.address().contains(":") ? "[" + port.address() + "]" : port.address();
    String address = host + ":" + port.value();
    String inner = String.valueOf(port.to() > 0 ? port.to() : port.value());
    Map.of(
            "NOMAD_IP_", port.address(),
            "NOMAD_HOST_IP_", port.address(),
            "NOMAD_ADDR_", address,
            "NOMAD_HOST_ADDR_", address,
            "NOMAD_PORT_", inner,
            "NOMAD_ALLOC_PORT_", inner,
            "NOMAD_HOST_PORT_", String.valueOf(port.value()))
        .forEach((prefix, value) -> variables.put(prefix + safeName(port.label()), value));
  }
}
