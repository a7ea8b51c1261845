package dev.steppe.cli.client.volume;

import dev.steppe.cli.client.ClientCommand;
import dev.steppe.cli.client.PrefixLookup;
import dev.steppe.cli.client.jobfile.InputFiles;
import dev.steppe.client.ClientException;
import dev.steppe.wire.volume.CsiVolumeSpec;
import dev.steppe.wire.volume.CsiVolumeView;
import dev.steppe.wire.volume.HostVolumeSpec;
import dev.steppe.wire.volume.HostVolumeView;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

/** {@code steppe volume}. What destroys data takes a whole ID, never the start of one. */
@Command(
    name = "volume",
    description = "Manage CSI volumes and dynamic host volumes.",
    subcommands = {
      VolumeCommand.Create.class,
      VolumeCommand.Register.class,
      VolumeStatus.class,
      VolumeCommand.Detach.class,
      VolumeCommand.Deregister.class,
      VolumeCommand.Delete.class,
      StickyClaimCommand.class
    })
public final class VolumeCommand {

  abstract static class Put extends ClientCommand {
    @Parameters(
        paramLabel = "FILE",
        description = "The volume's specification, or - for standard input.")
    String file = "";

    int put(boolean create) {
      String done = create ? "created" : "registered";
      switch (VolumeFile.read(InputFiles.text(file))) {
        case VolumeFile.Csi(CsiVolumeSpec spec) -> {
          CsiVolumeView volume = api.volumes().put(spec, create);
          screen.line(
              "Volume \"%s\" is %s. Its provider calls it %s."
                  .formatted(volume.id(), done, volume.externalId()));
        }
        case VolumeFile.Host(HostVolumeSpec spec) -> {
          HostVolumeView volume = api.volumes().put(spec, create);
          screen.line(
              "Host volume \"%s\" is %s on node %s, with the ID %s."
                  .formatted(volume.name(), done, screen.id(volume.nodeId()), volume.id()));
        }
      }
      return 0;
    }
  }

  @Command(name = "create", description = "Have a plugin make a volume, or change one.")
  static final class Create extends Put {
    @Override
    protected int run() {
      return put(true);
    }
  }

  @Command(name = "register", description = "Make an existing volume known, or change one.")
  static final class Register extends Put {
    @Override
    protected int run() {
      return put(false);
    }
  }

  @Command(name = "detach", description = "Detach a CSI volume from a node that cannot unmount it.")
  static final class Detach extends ClientCommand {
    @Parameters(index = "0", paramLabel = "VOLUME", description = "The volume's ID.")
    String id = "";

    @Parameters(
        index = "1",
        paramLabel = "NODE",
        description = "The node's name, or the start of its ID.")
    String node = "";

    @Override
    protected int run() {
      api.volumes().detach(id, PrefixLookup.node(api, node));
      screen.line("Volume \"%s\" is detached.".formatted(id));
      return 0;
    }
  }

  @Command(name = "deregister", description = "Forget a CSI volume, and leave its data.")
  static final class Deregister extends ClientCommand {
    @Parameters(paramLabel = "VOLUME", description = "The volume's ID.")
    String id = "";

    @Option(
        names = "-force",
        description = "Even if it cannot be detached from allocations that have ended.")
    boolean force;

    @Override
    protected int run() {
      api.volumes().deregister(id, force);
      screen.line("Volume \"%s\" is deregistered.".formatted(id));
      return 0;
    }
  }

  @Command(name = "delete", description = "Destroy a volume and its data.")
  static final class Delete extends ClientCommand {
    @Parameters(paramLabel = "VOLUME", description = "The volume's whole ID.")
    String id = "";

    @Option(names = "-type", paramLabel = "TYPE", description = "csi or host. Default: csi.")
    String type = "csi";

    @Option(
        names = "-force",
        description = "Forget a host volume even if its node cannot remove it.")
    boolean force;

    @Override
    protected int run() {
      if (type.equals("host")) {
        api.volumes().deleteHost(id, force);
      } else if (type.equals("csi") && !force) {
        api.volumes().deleteCsi(id);
      } else {
        throw new ClientException("-type must be csi or host, and -force is only for host.");
      }
      screen.line("Volume \"%s\" is deleted.".formatted(id));
      return 0;
    }
  }
}
