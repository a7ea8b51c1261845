package dev.steppe.cli.client.alloc;

import dev.steppe.cli.client.ClientCommand;
import dev.steppe.cli.client.output.Phrases;
import dev.steppe.cli.client.output.Table;
import dev.steppe.client.AllocationsApi.FileEntry;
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
  protected int run() {
    String id = choice.find(api, allocation).id();
    FileEntry found = api.allocations().stat(id, path).get();
    if (!stat && !found.isDir()) {
      api.allocations().cat(id, path, new FileOutputStream(FileDescriptor.out));
      return 0;
    }
    Table.of(stat ? List.of(found) : api.allocations().files(id, path).get())
        .column("Mode", FileEntry::fileMode)
        .column("Size", FileEntry::size)
        .column("Modified", file -> Phrases.time(file.modTime()))
        .column("Name", file -> file.name() + (file.isDir() ? "/" : ""))
        .print(screen, "The folder is empty.");
    return 0;
  }
}
