package dev.steppe.cli.client.job;

import dev.steppe.cli.client.ClientCommand;
import dev.steppe.client.ClientException;
import dev.steppe.client.JobHeader;
import dev.steppe.jobspec.read.JobReader;
import dev.steppe.jobspec.render.JobHcl;
import dev.steppe.wire.json.JobDocument;
import java.util.Map;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;

@Command(name = "inspect", description = "Print a job as the server holds it.")
final class JobInspect extends ClientCommand {
  @Mixin JobArgument job = new JobArgument();

  @Option(names = "-version", paramLabel = "NUMBER", description = "An earlier version.")
  @Nullable Long version;

  @Option(names = "-hcl", description = "Print tidy HCL, with variables and functions worked out.")
  boolean hcl;

  @Option(names = "-source", description = "Print the text that it was submitted as.")
  boolean source;

  @Option(names = "-json", description = "Print the job without its Job wrapper.")
  boolean json;

  @Override
  protected int run() {
    if (Stream.of(hcl, source, json).filter(given -> given).count() > 1) {
      throw new ClientException("Give only one of -hcl, -source and -json.");
    }
    String id = job.id(api);
    JobDocument found = version == null ? api.jobs().info(id).get() : version(id, version);
    if (source) {
      screen.document(api.jobs().submission(id, JobHeader.of(found).version()).get().source());
    } else if (hcl) {
      screen.document(JobHcl.render(JobReader.read(found.json())));
    } else {
      screen.json(json ? found : Map.of("Job", found));
    }
    return 0;
  }

  private JobDocument version(String id, long number) {
    return api.jobs().versions(id, false, number, 1).get().versions().stream()
        .filter(each -> JobHeader.of(each).version() == number)
        .findFirst()
        .orElseThrow(() ->
            new ClientException(
                "Job \"%s\" has no version %d. See `%s`."
                    .formatted(id, number, screen.command(api.namespace(), "job history", id))));
  }
}
