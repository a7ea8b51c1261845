package dev.steppe.jobspec.hcl.function;

import static dev.steppe.jobspec.hcl.function.FunctionDefinition.define;
import static dev.steppe.jobspec.hcl.function.FunctionDefinition.text;

import dev.steppe.jobspec.hcl.value.Converter;
import dev.steppe.jobspec.hcl.value.EvaluationBudget;
import dev.steppe.jobspec.hcl.value.Value;
import dev.steppe.jobspec.hcl.value.ValueException;
import java.io.IOException;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;

/** Functions of files and paths. Without a disk, all are refused, as on a Nomad server. */
final class FileFunctions {
  private static final int MOST_FILES = 10_000;
  private static final int STEPS_PER_ACCESS = 100;
  private static final int LONGEST_PATH = 4096;

  private interface Access<T> {
    T use(FileAccess files, String path) throws IOException;
  }

  private FileFunctions() {}

  static List<FunctionDefinition> all() {
    return List.of(
        text("abspath", 1, in -> access(in, FileAccess::absolute)),
        text("basename", 1, in -> access(in, (_, path) -> baseName(path))),
        text(
            "dirname",
            1,
            in -> access(in, (_, path) -> clean(path.substring(0, path.lastIndexOf('/') + 1)))),
        text(
            "file",
            1,
            in ->
                EncodingFunctions.utf8(
                    read(in), "the file is not UTF-8 text (for other bytes, use filebase64)")),
        text("filebase64", 1, in -> EncodingFunctions.toBase64(read(in))),
        define("fileexists", 1, in -> Value.of(access(in, FileAccess::exists))),
        define("fileset", 2, FileFunctions::matching),
        text("pathexpand", 1, in -> access(in, FileFunctions::expandHome)));
  }

  private static <T> T access(Arguments in, Access<T> access) {
    FileAccess files = in.files();
    if (files == null) {
      throw new ValueException(
          "file functions are disabled on the server, so run this job with the steppe or nomad command, or pass the text in a variable");
    }
    String path = in.string(0);
    if (path.length() > LONGEST_PATH || path.indexOf(0) >= 0) {
      throw new ArgumentException(0, "a path is required");
    }
    in.budget().spend(STEPS_PER_ACCESS);
    try {
      return access.use(files, path);
    } catch (IOException e) {
      throw new ValueException(String.valueOf(e.getMessage()));
    }
  }

  private static byte[] read(Arguments in) {
    byte[] bytes = access(in, (files, path) -> files.read(path, EvaluationBudget.MAX_STRING + 1));
    in.budget().spendText(bytes.length);
    return bytes;
  }

  private static Value matching(Arguments in) {
    Glob glob = in.read(1, pattern -> Glob.parse(Converter.string(pattern)));
    List<String> found =
        access(
            in,
            (files, path) ->
                files.list(
                    clean((path.isEmpty() ? "." : path) + "/" + glob.folder()),
                    glob.depth(),
                    MOST_FILES + 1));
    if (found.size() > MOST_FILES) {
      throw new ValueException("it may look through at most " + MOST_FILES + " files");
    }
    in.budget().spend(10L * found.size());
    List<String> paths =
        found.stream()
            .filter(glob.rest()::matches)
            .map(path -> clean("./" + glob.folder() + path))
            .toList();
    return in.converter().set(CollectionFunctions.strings(paths).items());
  }

  private static String expandHome(FileAccess files, String path) throws IOException {
    if (!path.startsWith("~")) {
      return path;
    }
    if (path.length() > 1 && path.charAt(1) != '/') {
      throw new ArgumentException(0, "only your own home folder, ~, can be expanded");
    }
    return clean(files.home() + path.substring(1));
  }

  private static String baseName(String path) {
    List<String> names = names(path);
    return !names.isEmpty() ? names.getLast() : path.isEmpty() ? "." : "/";
  }

  /** The shortest spelling of a path, worked out without looking at the disk. */
  private static String clean(String path) {
    boolean absolute = path.startsWith("/");
    List<String> kept = new ArrayList<>();
    for (String name : names(path)) {
      boolean up = name.equals("..");
      if (up && !kept.isEmpty() && !kept.getLast().equals("..")) {
        kept.removeLast();
      } else if (!name.equals(".") && !(up && absolute)) {
        kept.add(name);
      }
    }
    return absolute ? "/" + String.join("/", kept) : kept.isEmpty() ? "." : String.join("/", kept);
  }

  private static List<String> names(String path) {
    return Arrays.stream(path.split("/")).filter(name -> !name.isEmpty()).toList();
  }
}
