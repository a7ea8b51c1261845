package dev.steppe.agent.connect;

import static java.lang.foreign.ValueLayout.ADDRESS;
import static java.lang.foreign.ValueLayout.JAVA_INT;

import java.io.IOException;
import java.lang.foreign.Arena;
import java.lang.foreign.FunctionDescriptor;
import java.lang.foreign.Linker;
import java.lang.invoke.MethodHandle;
import java.nio.channels.SocketChannel;
import java.nio.file.Path;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionException;

/** Makes sockets in another network namespace, which takes Linux and root. */
final class NamespaceSockets {
  private static final int READ_ONLY_CLOSE_ON_EXEC = 0x80000;
  private static final int NETWORK_NAMESPACE = 0x40000000;

  private static final MethodHandle OPEN =
      function("open", FunctionDescriptor.of(JAVA_INT, ADDRESS, JAVA_INT));
  private static final MethodHandle SETNS =
      function("setns", FunctionDescriptor.of(JAVA_INT, JAVA_INT, JAVA_INT));
  private static final MethodHandle CLOSE =
      function("close", FunctionDescriptor.of(JAVA_INT, JAVA_INT));

  private NamespaceSockets() {}

  /** A socket stays in the namespace of the thread that made it, and that thread then ends. */
  static SocketChannel open(Path namespace) throws IOException {
    var made = new CompletableFuture<SocketChannel>();
    // The JDK sets its networking up on first use, which must see the node's own network.
    SocketChannel.open().close();
    Thread.ofPlatform()
        .daemon()
        .name("network-namespace")
        .start(() -> {
          try {
            enter(namespace);
            made.complete(SocketChannel.open());
          } catch (Throwable e) {
            made.completeExceptionally(e);
          }
        });
    try {
      return made.join();
    } catch (CompletionException e) {
      throw new IOException(
          e.getCause() instanceof IOException cause ? cause.getMessage() : e.toString(), e);
    }
  }

  private static void enter(Path namespace) throws Throwable {
    try (Arena arena = Arena.ofConfined()) {
      int file =
          (int) OPEN.invokeExact(arena.allocateFrom(namespace.toString()), READ_ONLY_CLOSE_ON_EXEC);
      int result = file < 0 ? -1 : (int) SETNS.invokeExact(file, NETWORK_NAMESPACE);
      if (file >= 0) {
        int _ = (int) CLOSE.invokeExact(file);
      }
      if (result != 0) {
        throw new IOException("the agent cannot enter the group's network; it must run as root");
      }
    }
  }

  @SuppressWarnings("restricted") // Java has no other way to setns(2).
  private static MethodHandle function(String name, FunctionDescriptor signature) {
    Linker linker = Linker.nativeLinker();
    return linker.downcallHandle(linker.defaultLookup().findOrThrow(name), signature);
  }
}
