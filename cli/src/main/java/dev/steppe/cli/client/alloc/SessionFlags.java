package dev.steppe.cli.client.alloc;

import dev.steppe.cli.client.output.Screen;
import dev.steppe.client.RemoteExec;
import java.io.FileDescriptor;
import java.io.FileOutputStream;
import java.io.InputStream;
import java.io.OutputStream;
import java.util.Objects;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Option;

/** How a command inside a task is joined to this terminal. */
final class SessionFlags {
  /** Starts the command. */
  interface Opener {
    RemoteExec open(boolean terminal, OutputStream out, OutputStream err);
  }

  @Option(names = "-i", description = "Pass standard input on, unless given as -i=false.")
  @Nullable Boolean input;

  @Option(names = "-t", description = "Give the command a terminal. Default: if this is one.")
  @Nullable Boolean terminal;

  /** Returns the command's exit code. */
  int attend(Opener opener) {
    boolean withInput = Objects.requireNonNullElse(input, true);
    boolean withTerminal = Objects.requireNonNullElse(terminal, withInput && Screen.onTerminal());
    RemoteExec remote =
        opener.open(
            withTerminal,
            new FileOutputStream(FileDescriptor.out),
            new FileOutputStream(FileDescriptor.err));
    try (var local = withTerminal && withInput ? LocalTerminal.takeOver() : LocalTerminal.NONE) {
      local.followSize(remote::resize);
      Thread.ofPlatform()
          .daemon()
          .start(() -> remote.feed(withInput ? System.in : InputStream.nullInputStream()));
      return remote.awaitExit();
    }
  }
}
