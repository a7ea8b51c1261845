package dev.steppe.agent.driver;

import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.time.Duration;
import java.util.Optional;

/** A command that runs inside a task. Both of its outputs must be read, or it may block. */
public interface TaskCommand extends AutoCloseable {

  /** Closing it ends the command's input. */
  OutputStream stdin();

  InputStream stdout();

  /** Empty with a terminal, which has one output. */
  InputStream stderr();

  /** Sets the size of its terminal, if it has one. */
  void resize(int rows, int columns) throws IOException, InterruptedException;

  /** Its exit code, or nothing if it still runs after that time. */
  Optional<Integer> awaitExit(Duration limit) throws IOException, InterruptedException;

  /** Kills it if it still runs. */
  @Override
  void close();
}
