package dev.steppe.agent.template;

import dev.steppe.agent.driver.Launch;
import dev.steppe.agent.driver.StartException;
import dev.steppe.agent.storage.ConfinedPaths;
import dev.steppe.core.service.Digest;
import dev.steppe.jobspec.job.Template;
import dev.steppe.jobspec.template.Bytes;
import dev.steppe.jobspec.template.EnvFile;
import dev.steppe.jobspec.template.Rendering;
import dev.steppe.jobspec.template.Sources;
import dev.steppe.jobspec.template.TemplateException;
import dev.steppe.jobspec.template.TextTemplate;
import dev.steppe.jobspec.text.Names;
import java.io.IOException;
import java.nio.file.Path;
import java.util.Base64;
import java.util.Map;
import java.util.Objects;

/** One {@code template} block of a task, and the file that it makes. */
final class TemplateFile implements TaskFile {
  /** Without setuid and setgid, since the file may belong to root. */
  private static final int PERMISSIONS = 0777;

  private static final int DIGEST_LENGTH = 32;
  private static final int AGENTS_OWN = -1;

  private final Template block;
  private final ConfinedPaths folder;
  private final Path destination;
  private final TextTemplate text;
  private final Debounce debounce;

  TemplateFile(Template block, Launch launch) throws StartException {
    this.block = block;
    this.folder = launch.folders().confined();
    this.debounce = new Debounce(block.waitFor());
    this.destination =
        launch.folders().onHost(launch.environment().interpolate(block.destination()));
    try {
      this.text = TextTemplate.parse(block.data().isEmpty() ? source(launch) : block.data(), block);
    } catch (TemplateException e) {
      throw failure(e.getMessage());
    }
  }

  @Override
  public Template block() {
    return block;
  }

  @Override
  public Debounce debounce() {
    return debounce;
  }

  @Override
  public Rendering render(Sources sources) {
    return text.render(sources);
  }

  @Override
  public boolean exists() {
    try {
      folder.open(destination).close();
      return true;
    } catch (IOException _) {
      return false;
    }
  }

  @Override
  public void check(Rendering.Done result) throws StartException {
    variablesIn(result.text());
  }

  @Override
  public void write(Rendering.Done result) throws StartException {
    check(result);
    try {
      folder.write(
          destination,
          result.bytes(),
          Integer.parseInt(block.perms(), 8) & PERMISSIONS,
          Objects.requireNonNullElse(block.uid(), AGENTS_OWN),
          Objects.requireNonNullElse(block.gid(), AGENTS_OWN));

    } catch (ConfinedPaths.EscapeException _) {
      throw failure("its destination leads outside the allocation's folder");
    } catch (IOException e) {
      throw StartException.recoverable("Template %s cannot be written: %s".formatted(this, e));
    }
  }

  @Override
  public Map<String, String> variables() throws StartException {
    return block.env() ? variablesIn(read(destination, "its file")) : Map.of();
  }

  @Override
  public StartException failure(String problem) {
    return StartException.permanent("Template %s failed: %s".formatted(this, problem));
  }

  static String digest(Rendering.Done result) {
    return Digest.of(DIGEST_LENGTH, Base64.getEncoder().encodeToString(result.bytes()));
  }

  @Override
  public String toString() {
    return Names.quoted(block.destination());
  }

  private Map<String, String> variablesIn(String content) throws StartException {
    try {
      return block.env() ? EnvFile.parse(content) : Map.of();
    } catch (TemplateException e) {
      throw failure(e.getMessage());
    }
  }

  private String source(Launch launch) throws StartException {
    String path = launch.environment().interpolate(block.source());
    String what = "its source " + Names.quoted(block.source());
    return read(
        Dependencies.inAllocation(launch.folders(), path)
            .orElseThrow(() -> failure(what + " is outside the allocation's folder")),
        what);
  }

  private String read(Path file, String what) throws StartException {
    try {
      return Bytes.toText(
          folder
              .read(file, TextTemplate.MAX_BYTES)
              .orElseThrow(() -> failure(what + " does not exist")));
    } catch (IOException e) {
      throw failure("%s cannot be read: %s".formatted(what, e.getMessage()));
    }
  }
}
