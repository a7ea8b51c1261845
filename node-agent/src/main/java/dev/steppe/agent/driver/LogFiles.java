package dev.steppe.agent.driver;

import dev.steppe.agent.storage.Disk;
import java.io.IOException;
import java.nio.channels.Channels;
import java.nio.channels.SeekableByteChannel;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.LinkOption;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;
import java.nio.file.attribute.BasicFileAttributes;
import java.util.List;
import java.util.Set;

/** The numbered files of one of a task's streams, which every driver writes alike. */
public record LogFiles(TaskFolders folders, String stream) {
  private static final int END_BYTES = 2048;
  private static final int END_LINES = 20;

  /** A place in the file of that number. */
  public record Position(long number, long offset) {
    public static final Position START = new Position(0, 0);
  }

  public Path folder() throws IOException {
    return folders.confined().resolve(folders.logs());
  }

  public Path name(long number) {
    return Path.of(prefix() + number);
  }

  /** In rising order. */
  public List<Long> numbers() throws IOException {
    return Disk.list(folder()).stream()
        .map(path -> path.getFileName().toString())
        .filter(name -> name.startsWith(prefix()))
        .map(name -> name.substring(prefix().length()))
        .filter(number -> number.matches("0|[1-9]\\d{0,17}"))
        .map(Long::valueOf)
        .sorted()
        .toList();
  }

  /** A task can put a link or a pipe in its place. */
  public boolean isPlainFile(long number) throws IOException {
    return Files.isRegularFile(folder().resolve(name(number)), LinkOption.NOFOLLOW_LINKS);
  }

  /** Where it ends now. */
  public Position position() throws IOException {
    List<Long> numbers = numbers();
    return numbers.isEmpty()
        ? Position.START
        : new Position(
            numbers.getLast(),
            Files.readAttributes(
                    folder().resolve(name(numbers.getLast())),
                    BasicFileAttributes.class,
                    LinkOption.NOFOLLOW_LINKS)
                .size());
  }

  /** The last few of the lines that follow a position. */
  public String endAfter(Position from) throws IOException {
    for (long number : numbers().reversed()) {
      String end =
          number >= from.number() && isPlainFile(number)
              ? endOf(number, number == from.number() ? from.offset() : 0)
              : "";
      if (!end.isEmpty()) {
        return end;
      }
    }
    return "";
  }

  private String endOf(long number, long offset) throws IOException {
    try (SeekableByteChannel file =
        folders
            .confined()
            .inFolder(
                folder(),
                logs ->
                    logs.newByteChannel(
                        name(number),
                        Set.of(StandardOpenOption.READ, LinkOption.NOFOLLOW_LINKS)))) {
      long start = Math.max(offset, file.size() - END_BYTES);
      byte[] bytes = Channels.newInputStream(file.position(start)).readNBytes(END_BYTES);
      List<String> lines = new String(bytes, StandardCharsets.UTF_8).strip().lines().toList();
      // What is left of a cut line may be part of a secret, which nothing could recognise.
      int whole = Math.max(0, lines.size() - (start > offset ? 1 : 0));
      return String.join(
          "\n", lines.subList(lines.size() - Math.min(whole, END_LINES), lines.size()));
    }
  }

  private String prefix() {
    return folders.task() + "." + stream + ".";
  }
}
