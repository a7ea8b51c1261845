package dev.steppe.agent.hook;

import dev.steppe.agent.driver.Launch;
import dev.steppe.agent.driver.Mount;
import dev.steppe.agent.driver.StartException;
import dev.steppe.core.cluster.Grant;
import dev.steppe.core.cluster.Node;
import dev.steppe.core.cluster.NodeDevice;
import dev.steppe.jobspec.driver.FileIsolation;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.Supplier;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** Gives a task the files of the devices in its grant, and tells it which they are. */
public record TaskDevices(Supplier<Node> node) implements PrestartHook {
  @Override
  public Prepared prepare(Launch launch, TaskControl control, boolean running)
      throws StartException {
    List<Grant.DeviceShare> given =
        launch.allocation().intent().grant().devicesOf(launch.task().name());
    if (given.isEmpty()) {
      return Prepared.NOTHING;
    }
    Set<String> files = new LinkedHashSet<>();
    for (Grant.DeviceShare share : given) {
      Optional<NodeDevice> device = node.get().profile().capacity().device(share.id());
      if (device.isEmpty() && !running) {
        throw StartException.permanent("The node no longer has the device " + share.id());
      }
      for (String path : device.map(NodeDevice::paths).orElse(List.of())) {
        if (Files.exists(Path.of(path))) {
          files.add(path);
        }
        // NVIDIA's driver makes some of its files only when they are first used.
        else if (!running && !share.isNvidiaGpu()) {
          throw StartException.recoverable(
              "The device %s has no file %s".formatted(share.id(), path));
        }
      }
    }
    Map<String, String> variables = new HashMap<>(Map.of("STEPPE_DEVICES", ids(given.stream())));
    String gpus = ids(given.stream().filter(Grant.DeviceShare::isNvidiaGpu));
    if (!gpus.isEmpty()) {
      variables.put("NVIDIA_VISIBLE_DEVICES", gpus);
      // Only this keeps CUDA from other tasks' GPUs, where all are in sight.
      if (FileIsolation.NONE.appliesTo(launch.task())) {
        variables.put("CUDA_VISIBLE_DEVICES", gpus);
      }
    }
    return new Prepared(variables, () -> {}, files.stream().map(Mount::ofDevice).toList());
  }

  private static String ids(Stream<Grant.DeviceShare> devices) {
    return devices.map(Grant.DeviceShare::id).collect(Collectors.joining(","));
  }
}
