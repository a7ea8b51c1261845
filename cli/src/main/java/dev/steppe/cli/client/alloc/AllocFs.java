package dev.steppe.cli.client.alloc;

import dev.steppe.cli.client.ClientCommand;
import dev.steppe.cli.client.api.Api;
import dev.steppe.cli.client.api.ApiPath;
import dev.steppe.cli.client.output.Phrases;
import dev.steppe.cli.client.output.Screen;
import dev.steppe.cli.client.output.Table;
import java.io.FileDescriptor;
import java.io.FileOutputStream;
import java.time.Instant;
import java.util.List;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;
import tools.jackson.databind.JsonNode;

@Command(name = "fs", description = "List a folder of an allocation, or print one of its files.")
final class AllocFs extends ClientCommand {
  @Parameters(index = "0", paramLabel = "ALLOCATION", description = "Its ID, or the start of it.")
  String allocation = "";

  @Parameters(index = "1", arity = "0..1", paramLabel = "PATH", description = "Default: /.")
  String path = "/";

  @Mixin AllocationChoice choice = new AllocationChoice();

  @Option(names = "-stat", description = "Describe the file or folder instead.")
  boolean stat;

  @Override
  protected int run(Api api, Screen screen) {
    String id = choice.find(api, allocation).id();
    JsonNode found = api.get(route("stat", id), JsonNode.class);
    if (!stat && !found.path("IsDir").asBoolean()) {
      api.stream(route("cat", id), new FileOutputStream(FileDescriptor.out));
      return 0;
    }
    Table table = Table.of("Mode", "Size", "Modified", "Name");
    for (JsonNode file : stat ? List.of(found) : api.list(route("ls", id), JsonNode[].class)) {
      table.row(
          file.path("FileMode").asString(),
          file.path("Size").asLong(),
          Phrases.time(Instant.parse(file.path("ModTime").asString())),
          file.path("Name").asString() + (file.path("IsDir").asBoolean() ? "/" : ""));
    }
    table.print(screen, "The folder is empty.");
    return 0;
  }

  private ApiPath route(String operation, String id) {
    return ApiPath.of("client/fs/{}/{}", operation, id).with("path", path);
  }
}
