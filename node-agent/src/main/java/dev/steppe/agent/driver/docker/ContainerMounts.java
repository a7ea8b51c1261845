package dev.steppe.agent.driver.docker;

import dev.steppe.agent.driver.Launch;
import dev.steppe.agent.driver.Mount;
import dev.steppe.agent.driver.StartException;
import dev.steppe.agent.driver.TaskFolders;
import dev.steppe.agent.storage.ConfinedPaths;
import dev.steppe.jobspec.driver.DockerConfig;
import dev.steppe.jobspec.driver.DockerMount;
import java.io.IOException;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;

/**
 * What a container sees of the node's files.
 *
 * @param mayLeave whether the node lets a task mount what is outside its allocation
 */
record ContainerMounts(
    String driver, Launch launch, DockerConfig config, boolean mayLeave, PinnedSources pins) {

  /** Those of {@code volumes}, for which the engine makes a missing folder. */
  List<String> binds() throws StartException, IOException {
    List<String> binds = new ArrayList<>();
    for (String volume : config.volumes()) {
      String[] closer = volume.split(":", 2);

      boolean readOnly = closer[1].matches("[^:]*:(.*,)?ro(,.*)?");
      boolean named = !config.volumeDriver().isEmpty() && !closer[0].contains("/");
      String source = named ? closer[0] : sources().find("volumes", closer[0], readOnly);
      binds.add(source + ":" + closer[1]);
    }
    return binds;
  }

  /** The task's folders, the group's host volumes, then {@code mount}. */
  List<Map<String, Object>> mounts() throws StartException, IOException {
    List<Map<String, Object>> mounts = new ArrayList<>();
    TaskFolders folders = launch.folders();
    ConfinedPaths allocation = folders.confined();
    mounts.add(bind(new Mount(allocation.resolve(folders.shared()), "/alloc", false)));
    // The agent appends there, so a task must not be able to leave a link or a pipe in its way.
    mounts.add(bind(new Mount(allocation.resolve(folders.logs()), "/alloc/logs", true)));
    mounts.add(bind(new Mount(sources().writable(folders.local()), "/local", false)));
    mounts.add(
        bind(
            new Mount(
                allocation.actual(sources().writable(folders.secrets())), "/secrets", false)));
    launch.mounts().stream()
        .filter(volume -> !volume.device())
        .forEach(volume -> mounts.add(bind(volume)));
    for (DockerMount mount : config.mount()) {
      boolean bind = mount.type().equals("bind");
      EngineJson definition =
          new EngineJson()
              .set("Type", mount.type())
              .set(
                  "Source",
                  bind ? sources().find("mount", mount.source(), mount.readonly()) : mount.source())
              .set("Target", mount.target())
              .set("ReadOnly", mount.readonly());
      addOptions(mount, definition);
      mounts.add(definition.fields());
    }
    return mounts;
  }

  static Map<String, Object> bind(Mount mount) {
    Map<String, Object> bind =
        new HashMap<>(
            Map.of(
                "Type",
                "bind",
                "Source",
                mount.source().toString(),
                "Target",
                mount.destination(),
                "ReadOnly",
                mount.readOnly()));
    if (mount.shared()) {
      bind.put("BindOptions", Map.of("Propagation", "rshared"));
    }
    return bind;
  }

  private static void addOptions(DockerMount mount, EngineJson definition) {
    DockerMount.BindOptions bind = mount.bindOptions();
    if (bind != null) {
      definition.set("BindOptions", new EngineJson().set("Propagation", bind.propagation()));
    }
    DockerMount.TmpfsOptions tmpfs = mount.tmpfsOptions();
    if (tmpfs != null) {
      definition.set(
          "TmpfsOptions",
          new EngineJson().set("SizeBytes", tmpfs.size()).set("Mode", tmpfs.mode()));
    }
    DockerMount.VolumeOptions options = mount.volumeOptions();
    if (options != null) {
      var volume = new EngineJson().set("NoCopy", options.noCopy()).set("Labels", options.labels());
      DockerMount.VolumeDriver driver = options.driverConfig();
      if (driver != null) {
        volume.set(
            "DriverConfig",
            new EngineJson().set("Name", driver.name()).set("Options", driver.options()));
      }
      definition.set("VolumeOptions", volume);
    }
  }

  private MountSources sources() {
    boolean alone =
        launch.job().group(launch.allocation().group()).orElseThrow().tasks().size() == 1;
    return new MountSources(driver, launch.folders(), mayLeave, alone ? null : pins);
  }
}
