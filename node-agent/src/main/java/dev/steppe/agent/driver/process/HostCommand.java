package dev.steppe.agent.driver.process;

import dev.steppe.agent.driver.TaskCommand;
import dev.steppe.jobspec.driver.Signal;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.nio.file.Files;
import java.time.Duration;
import java.util.List;
import java.util.Optional;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** A command that leads a process group of its own on the host. */
record HostCommand(Process process, @Nullable Terminal terminal) implements TaskCommand {
  private static final Logger log = LoggerFactory.getLogger(HostCommand.class);

  @Override
  public OutputStream stdin() {
    return process.getOutputStream();
  }

  @Override
  public InputStream stdout() {
    return process.getInputStream();
  }

  @Override
  public InputStream stderr() {
    return process.getErrorStream();
  }

  @Override
  public void resize(int rows, int columns) throws IOException, InterruptedException {
    if (terminal != null && process.isAlive()) {
      terminal.resize(rows, columns);
    }
  }

  @Override
  public Optional<Integer> awaitExit(Duration limit) throws InterruptedException {
    return process.waitFor(limit) ? Optional.of(process.exitValue()) : Optional.empty();
  }

  @Override
  public void close() {
    // A terminal's session, or a sandbox's, is not in the group.
    List<ProcessHandle> descendants =
        process.isAlive() ? process.descendants().toList() : List.of();
    process.toHandle().destroyForcibly();
    descendants.forEach(ProcessHandle::destroyForcibly);
    try {
      if (terminal != null) {
        Files.deleteIfExists(terminal.nameFile());
      }
      HostTools.send(Signal.SIGKILL, -process.pid());
    } catch (IOException e) {
      log.warn("Cannot kill what is left of a command: {}", e.toString());
    } catch (InterruptedException e) {
      Thread.currentThread().interrupt();
    }
  }
}
