package dev.steppe.cli.client.job;

import dev.steppe.cli.client.ClientCommand;
import dev.steppe.wire.job.VersionTag;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;

/** {@code steppe job tag}. */
@Command(
    name = "tag",
    description = "Name a version of a job, to keep it and to revert to it.",
    subcommands = {JobTagCommand.Apply.class, JobTagCommand.Unset.class})
final class JobTagCommand {

  abstract static class OfTag extends ClientCommand {
    @Mixin JobArgument job = new JobArgument();

    @Option(names = "-name", required = true, paramLabel = "TAG", description = "The tag.")
    String name = "";
  }

  @Command(name = "apply", description = "Tag a version. The job does not change.")
  static final class Apply extends OfTag {
    @Option(names = "-version", paramLabel = "NUMBER", description = "Default: the current one.")
    @Nullable Long version;

    @Option(names = "-description", paramLabel = "TEXT", description = "Say what it is.")
    String description = "";

    @Override
    protected int run() {
      String id = job.id(api);
      api.jobs().tag(id, name, new VersionTag.TagRequest(version, description));
      screen.line(
          "Version %d has the tag \"%s\".".formatted(api.jobs().taggedVersion(id, name), name));
      return 0;
    }
  }

  @Command(name = "unset", description = "Take a tag off its version.")
  static final class Unset extends OfTag {
    @Override
    protected int run() {
      api.jobs().untag(job.id(api), name);
      screen.line("The tag \"%s\" is removed.".formatted(name));
      return 0;
    }
  }
}
