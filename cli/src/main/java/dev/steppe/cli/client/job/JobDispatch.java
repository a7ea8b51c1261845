package dev.steppe.cli.client.job;

import dev.steppe.cli.client.ClientCommand;
import dev.steppe.cli.client.jobfile.InputFiles;
import dev.steppe.cli.client.rollout.FollowFlags;
import dev.steppe.wire.job.DispatchRequest;
import java.util.Base64;
import java.util.Map;
import java.util.TreeMap;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

@Command(name = "dispatch", description = "Launch an instance of a parameterized job.")
final class JobDispatch extends ClientCommand {
  @Mixin JobArgument job = new JobArgument();

  @Parameters(
      index = "1",
      arity = "0..1",
      paramLabel = "PAYLOAD",
      description = "A file to hand to the job, or - for standard input.")
  @Nullable String payload;

  @Option(
      names = "-meta",
      paramLabel = "KEY=VALUE",
      description = "Set a meta value that the job allows.")
  Map<String, String> meta = new TreeMap<>();

  @Option(
      names = "-idempotency-token",
      paramLabel = "TOKEN",
      description = "A repeat with this token launches nothing.")
  String idempotencyToken = "";

  @Option(
      names = "-id-prefix-template",
      paramLabel = "TEXT",
      description = "Put this into the new job's ID.")
  String idPrefix = "";

  @Option(names = "-priority", paramLabel = "NUMBER", description = "Default: the job's own.")
  int priority;

  @Mixin FollowFlags follow = new FollowFlags();

  @Override
  protected int run() {
    String encoded =
        payload == null ? null : Base64.getEncoder().encodeToString(InputFiles.bytes(payload));
    var request = new DispatchRequest(meta, encoded, idPrefix, priority, null);
    var dispatched = api.jobs().dispatch(job.id(api), request, idempotencyToken);
    screen.line("Dispatched Job ID = ", dispatched.dispatchedJobId());
    if (dispatched.evalId().isEmpty()) {
      screen.line("It was dispatched before with this token, so nothing new was launched.");
    }
    return follow.follow(api, screen, dispatched.evalId());
  }
}
