package dev.steppe.agent.driver.rawexec;

import dev.steppe.agent.driver.TaskCommand;
import dev.steppe.core.job.driver.Signal;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.time.Duration;
import java.util.Optional;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** A command that leads a process group of its own on the host. */
record HostCommand(Process process) implements TaskCommand {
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
  public void resize(int rows, int columns) {}

  @Override
  public Optional<Integer> awaitExit(Duration limit) throws InterruptedException {
    return process.waitFor(limit) ? Optional.of(process.exitValue()) : Optional.empty();
  }

  @Override
  public void close() {
    process.toHandle().destroyForcibly();
    try {
      HostTools.send(Signal.SIGKILL, -process.pid());
    } catch (IOException e) {
      log.warn("Cannot kill what is left of a command: {}", e.toString());
    } catch (InterruptedException e) {
      Thread.currentThread().interrupt();
    }
  }
}
