package dev.steppe.core.environment;

import static java.util.stream.Collectors.joining;

import dev.steppe.core.cluster.Allocation;
import dev.steppe.core.cluster.Grant.BoundPort;
import dev.steppe.core.cluster.Grant.TaskShare;
import dev.steppe.core.cluster.Node;
import dev.steppe.jobspec.connect.Sidecar;
import dev.steppe.jobspec.job.Job;
import dev.steppe.jobspec.job.Task;
import dev.steppe.jobspec.job.TaskGroup;
import dev.steppe.jobspec.text.HostPort;
import java.util.HashMap;
import java.util.Map;
import java.util.regex.Pattern;

/** The {@code NOMAD_*} variables that describe an allocation to its tasks. */
public final class NomadVariables {
  private static final int SHORT_ID_LENGTH = 8;
  private static final Pattern UNSAFE_IN_NAME = Pattern.compile("[^\\w.]");

  private NomadVariables() {}

  static Map<String, String> ofJob(Job job, String group) {
    Map<String, String> variables = new HashMap<>();
    variables.put("NOMAD_GROUP_NAME", group);
    variables.put("NOMAD_JOB_ID", job.id());
    variables.put("NOMAD_JOB_NAME", job.name());
    variables.put("NOMAD_NAMESPACE", job.namespace());
    variables.put("NOMAD_REGION", job.region());
    if (!job.parentId().isEmpty()) {
      variables.put("NOMAD_JOB_PARENT_ID", job.parentId());
    }
    return variables;
  }

  static Map<String, String> ofGroup(Job job, Allocation allocation, Node node) {
    String id = allocation.id().toString();
    Map<String, String> variables = ofJob(job, allocation.group());
    variables.put("NOMAD_ALLOC_ID", id);
    variables.put("NOMAD_SHORT_ALLOC_ID", id.substring(0, SHORT_ID_LENGTH));
    variables.put("NOMAD_ALLOC_NAME", allocation.name());
    variables.put("NOMAD_ALLOC_INDEX", String.valueOf(allocation.slot()));
    variables.put("NOMAD_DC", node.profile().datacenter());
    allocation.intent().grant().portsOf("").forEach(port -> addPort(variables, port));
    job.group(allocation.group()).ifPresent(group -> addUpstreams(variables, group));
    return variables;
  }

  static Map<String, String> ofTask(Allocation allocation, Task task) {
    Map<String, String> variables = new HashMap<>();
    variables.put("NOMAD_TASK_NAME", task.name());
    for (BoundPort port : allocation.intent().grant().ports()) {
      if (port.task().equals(task.name())) {
        addPort(variables, port);
      } else if (!port.task().isEmpty()) {
        addEndpoint(
            variables, "NOMAD_", port.task() + "_" + port.label(), port.address(), port.value());
      }
    }
    TaskShare share = allocation.intent().grant().tasks().get(task.name());
    if (share == null) {
      return variables;
    }
    variables.put("NOMAD_CPU_LIMIT", String.valueOf(share.cpuMhz()));
    variables.put("NOMAD_MEMORY_LIMIT", String.valueOf(share.memoryMb()));
    if (share.memoryMaxMb() > 0) {
      variables.put("NOMAD_MEMORY_MAX_LIMIT", String.valueOf(share.memoryMaxMb()));
    }
    variables.put(
        "NOMAD_CPU_CORES", share.cores().stream().map(String::valueOf).collect(joining(",")));
    return variables;
  }

  /** Where the group's ports are within its own network, which only its node knows. */
  public static Map<String, String> ofNetwork(
      Allocation allocation, String device, String address) {
    Map<String, String> variables = new HashMap<>();
    for (BoundPort port : allocation.intent().grant().portsOf("")) {
      addEndpoint(variables, "NOMAD_ALLOC_", port.label(), address, port.inner());
      variables.put("NOMAD_ALLOC_INTERFACE_" + safeName(port.label()), device);
    }
    return variables;
  }

  /** The name as a shell can read it. */
  static String safeName(String name) {
    return UNSAFE_IN_NAME.matcher(name).replaceAll("_");
  }

  private static void addPort(Map<String, String> variables, BoundPort port) {
    addEndpoint(variables, "NOMAD_", port.label(), port.address(), port.value());
    addEndpoint(variables, "NOMAD_HOST_", port.label(), port.address(), port.value());
    variables.put("NOMAD_PORT_" + safeName(port.label()), String.valueOf(port.inner()));
    variables.put("NOMAD_ALLOC_PORT_" + safeName(port.label()), String.valueOf(port.inner()));
  }

  private static void addUpstreams(Map<String, String> variables, TaskGroup group) {
    group.services().stream()
        .flatMap(service -> Sidecar.of(service).stream())
        .flatMap(sidecar -> sidecar.proxy().upstreams().stream())
        .forEach(upstream ->
            addEndpoint(
                variables,
                "NOMAD_UPSTREAM_",
                upstream.destinationName(),
                upstream.localBindAddress().isEmpty() ? "127.0.0.1" : upstream.localBindAddress(),
                upstream.localBindPort()));
  }

  private static void addEndpoint(
      Map<String, String> variables, String prefix, String name, String ip, int port) {

    variables.put(prefix + "IP_" + safeName(name), ip);
    variables.put(prefix + "PORT_" + safeName(name), String.valueOf(port));
    variables.put(prefix + "ADDR_" + safeName(name), HostPort.of(ip, port));
  }
}
