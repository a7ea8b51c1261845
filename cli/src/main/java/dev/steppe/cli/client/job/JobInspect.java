package dev.steppe.cli.client.job;

import dev.steppe.cli.client.ClientCommand;
import dev.steppe.cli.client.ClientException;
import dev.steppe.cli.client.api.Api;
import dev.steppe.cli.client.api.ApiPath;
import dev.steppe.cli.client.output.Screen;
import dev.steppe.jobspec.read.JobReader;
import dev.steppe.jobspec.render.JobHcl;
import dev.steppe.wire.job.JobVersionsResponse;
import dev.steppe.wire.job.SubmissionView;
import dev.steppe.wire.json.JobDocument;
import java.util.Map;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;
import tools.jackson.databind.JsonNode;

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
  protected int run(Api api, Screen screen) {
    if (Stream.of(hcl, source, json).filter(given -> given).count() > 1) {
      throw new ClientException("Give only one of -hcl, -source and -json.");
    }
    String id = job.id(api);
    JsonNode found =
        version == null
            ? api.get(ApiPath.of("job/{}", id), JsonNode.class)
            : version(api, id, version);
    if (source) {
      screen.document(
          api.get(
                  ApiPath.of("job/{}/submission", id)
                      .with("version", found.path("Version").asLong()),
                  SubmissionView.class)
              .source());
    } else if (hcl) {
      screen.document(JobHcl.render(JobReader.read(found)));
    } else {
      screen.json(json ? found : Map.of("Job", found));
    }
    return 0;
  }

  private static JsonNode version(Api api, String id, long number) {
    return api.get(ApiPath.of("job/{}/versions", id), JobVersionsResponse.class).versions().stream()
        .map(JobDocument::json)
        .filter(each -> each.path("Version").asLong() == number)
        .findFirst()
        .orElseThrow(() ->
            new ClientException(
                "Job \"%s\" has no version %d. See `steppe job history %s`."
                    .formatted(id, number, id)));
  }
}
