package dev.steppe.jobspec.hcl;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.steppe.jobspec.hcl.function.FileAccess;
import java.io.IOException;
import java.util.Arrays;
import java.util.List;
import java.util.Map;

/** A few files beside a job file. */
final class MemoryDisk implements FileAccess {
  private static final Map<String, byte[]> FILES =
      Map.of(
          "motd.txt", "é ${x}\r\n".getBytes(UTF_8),
          "logo.bin", new byte[] {-1, 0},
          "conf/.hidden", new byte[0],
          "conf/a.txt", new byte[0],
          "conf/sub/b.txt", new byte[0]);

  @Override
  public byte[] read(String path, int limit) throws IOException {
    if (path.equals("endless")) {
      return new byte[limit];
    }
    if (!exists(path)) {
      throw new IOException("there is no file " + path);
    }
    return Arrays.copyOf(FILES.get(path), Math.min(limit, FILES.get(path).length));
  }

  @Override
  public boolean exists(String path) {
    return FILES.containsKey(path);
  }

  @Override
  public List<String> list(String folder, int depth, int limit) {
    String prefix = folder.equals(".") ? "" : folder + "/";
    return FILES.keySet().stream()
        .filter(path -> path.startsWith(prefix))
        .map(path -> path.substring(prefix.length()))
        .filter(path -> path.chars().filter(c -> c == '/').count() < depth)
        .limit(limit)
        .toList();
  }

  @Override
  public String absolute(String path) {
    return "/jobs/" + path;
  }

  @Override
  public String home() {
    return "/home/ops";
  }
}
