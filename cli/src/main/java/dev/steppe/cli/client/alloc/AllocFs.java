package dev.steppe.cli.client.alloc;

import dev.steppe.cli.client.ClientCommand;
import dev.steppe.cli.client.output.Phrases;
import dev.steppe.cli.client.output.Screen;
import dev.steppe.cli.client.output.Table;
import dev.steppe.client.AllocationsApi.FileEntry;
import dev.steppe.client.SteppeClient;
import java.io.FileDescriptor;
import java.io.FileOutputStream;
import java.util.List;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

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
  protected int run(SteppeClient api, Screen screen) {
    String id = choice.find(api, allocation).id();
    FileEntry found = api.allocations().stat(id, path).get();
    if (!stat && !found.isDir()) {
      api.allocations().cat(id, path, new FileOutputStream(FileDescriptor.out));
      return 0;
    }
    Table table = Table.of("Mode", "Size", "Modified", "Name");
    for (FileEntry file : stat ? List.of(found) : api.allocations().files(id, path).get()) {
      table.row(
          file.fileMode(),
          file.size(),
          Phrases.time(file.modTime()),
          file.name() + (file.isDir() ? "/" : ""));
    }
    table.print(screen, "The folder is empty.");
    return 0;
  }
}
