package dev.steppe.jobspec.validate;

import com.google.re2j.Pattern;
import dev.steppe.jobspec.job.Connect;
import dev.steppe.jobspec.job.Consul;
import dev.steppe.jobspec.job.Gateway;
import dev.steppe.jobspec.job.Port;
import dev.steppe.jobspec.job.Service;
import dev.steppe.jobspec.job.Task;
import dev.steppe.jobspec.schema.Paths;
import dev.steppe.jobspec.text.Names;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Stream;

/** Rules about services and Connect. */
final class ServiceRules {
  private static final Pattern RUN_TIME_VARIABLE = Pattern.compile("\\$\\{[^}]*\\}");
  private static final Pattern DNS_LABEL =
      Pattern.compile("(?i)[a-z0-9]([a-z0-9-]{0,61}[a-z0-9])?");
  private static final Pattern META_KEY = Pattern.compile("[a-zA-Z0-9_-]{1,128}");
  private static final int MOST_META_KEYS = 64;
  private static final int LONGEST_META_VALUE = 512;

  private ServiceRules() {}

  static void service(Service service, BlockContext at) {
    at.errorIf(
        !DNS_LABEL.matches(withVariablesFilled(service.name())),
        "name",
        "must be 1 to 63 letters, digits and dashes, with no dash at either end");
    at.errorIf(
        !service.address().isEmpty() && !service.addressMode().equals("auto"),
        "addressMode",
        "must be auto when address is set");
    Optional<Task> task = at.within(Task.class);
    if (task.isPresent()) {
      at.errorIf(
          service.addressMode().startsWith("alloc"),
          "addressMode",
          "can be " + service.addressMode() + " only in a group's service");
      at.errorIf(
          !service.task().isEmpty() && !service.task().equals(task.get().name()),
          "task",
          "can name only the task that the service is in");
      uniqueCheckNames(at);
    } else {
      at.errorIf(
          service.addressMode().equals("driver"),
          "addressMode",
          "can be driver only in a task's service");
      taskExists(service.task(), at);
    }
    port(
        service.port(),
        task.isEmpty() || service.addressMode().equals("driver") || !service.address().isEmpty(),
        at);
    if (service.provider() == Service.Provider.CONSUL) {
      consulMeta(service.meta(), at, "meta");
      consulMeta(service.canaryMeta(), at, "canaryMeta");
    } else if (service.enableTagOverride()) {
      at.warn("enableTagOverride", "has no effect unless the provider is consul");
    }
  }

  /** Reports a service of the group or task that has the name and port of an earlier one. */
  static void unique(BlockContext owner) {
    var seen = new HashSet<List<String>>();
    for (BlockContext at : owner.children("services")) {
      var service = (Service) at.block();
      at.blockErrorIf(
          !seen.add(List.of(service.name(), service.port())),
          "is declared twice with the same port");
    }
  }

  static void consul(Consul consul, BlockContext at) {
    if (!Set.of("", "default").contains(consul.namespace())) {
      at.warn(
          "namespace",
          "has no effect, as in Nomad's Community Edition: services and keys are in Consul's default namespace");
    }
  }

  static void connect(Connect connect, BlockContext at) {
    Service service = at.within(Service.class).orElseThrow();
    at.blockErrorIf(at.within(Task.class).isPresent(), "is only for a group's service");
    at.blockErrorIf(
        service.provider() != Service.Provider.CONSUL, "needs the provider to be consul");
    long ways =
        Stream.of(connect.nativeApp(), connect.sidecarService() != null, connect.gateway() != null)
            .filter(way -> way)
            .count();
    at.blockErrorIf(ways != 1, "needs exactly one of native, sidecar_service and gateway");
    String mode = at.group().networkMode();
    at.errorIf(
        connect.sidecarService() != null && !mode.equals("bridge") && !mode.startsWith("cni/"),
        "sidecarService",
        "needs the group's network to have mode bridge or cni/NAME");
    Gateway gateway = connect.gateway();
    if (gateway != null) {
      long kinds =
          Stream.of(
                  gateway.ingress() != null, gateway.terminating() != null, gateway.mesh() != null)
              .filter(kind -> kind)
              .count();
      at.errorIf(kinds != 1, "gateway", "needs exactly one of ingress, terminating and mesh");
      at.errorIf(at.group().networks().isEmpty(), "gateway", "needs the group to have a network");
    }
  }

  /** Reports a service's or check's port that will not be found when the task starts. */
  static void port(String port, boolean mayBeNumber, BlockContext at) {
    // A proxy's ports are added to the network later, with labels that start so.
    if (port.isEmpty() || port.contains("${") || port.startsWith("connect-")) {
      return;
    }
    Stream<Port> ofTask =
        at.within(Task.class).stream()
            .flatMap(task -> task.resources().networks().stream())
            .flatMap(network -> network.ports().stream());
    List<String> labels =
        Stream.concat(at.group().ports().stream(), ofTask).map(Port::label).toList();
    if (labels.contains(port)) {
      return;
    }
    if (!port.matches("\\d{1,9}")) {
      at.error(
          "port",
          "is "
              + Paths.quote(port)
              + ", but the network has no port with that label."
              + Names.didYouMean(port, labels));
    } else if (!mayBeNumber) {
      at.error(
          "port",
          "can be a number in a task only with address_mode = \"driver\"; use a port's label");
    } else {
      at.errorIf(
          Integer.parseInt(port) < 1 || Integer.parseInt(port) > 65_535,
          "port",
          "must be from 1 to 65535");
    }
  }

  static void taskExists(String task, BlockContext at) {
    if (!task.isEmpty() && at.group().task(task).isEmpty() && !task.startsWith("connect-")) {
      at.error(
          "task",
          "names no task of the group."
              + Names.didYouMean(task, at.group().tasks().stream().map(Task::name).toList()));
    }
  }

  private static void uniqueCheckNames(BlockContext service) {
    var seen = new HashSet<String>();
    for (BlockContext at : service.children("checks")) {
      at.blockErrorIf(
          !seen.add(Paths.identity(at.block())),
          "is declared twice; give each check of a task's service its own name");
    }
  }

  // Consul would refuse the whole registration.
  private static void consulMeta(Map<String, String> meta, BlockContext at, String component) {
    at.errorIf(
        meta.size() > MOST_META_KEYS,
        component,
        "may have at most " + MOST_META_KEYS + " entries in Consul");
    meta.forEach((key, value) -> {
      at.errorIf(
          !META_KEY.matches(withVariablesFilled(key)) || key.startsWith("consul-"),
          component,
          "has the key "
              + Paths.quote(key)
              + "; Consul takes up to 128 letters, digits, dashes and underscores, not starting with \"consul-\"");
      at.errorIf(
          value.length() > LONGEST_META_VALUE,
          component,
          "has a value of more than "
              + LONGEST_META_VALUE
              + " characters under "
              + Paths.quote(key));
    });
  }

  private static String withVariablesFilled(String text) {
    return RUN_TIME_VARIABLE.matcher(text).replaceAll("x");
  }
}
