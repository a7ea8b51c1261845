package dev.steppe.agent.driver.docker;

import dev.steppe.agent.driver.StartException;
import java.io.ByteArrayInputStream;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.util.HexFormat;
import java.util.Map;
import java.util.concurrent.locks.ReentrantLock;
import org.apache.commons.compress.archivers.tar.TarArchiveEntry;
import org.apache.commons.compress.archivers.tar.TarArchiveOutputStream;

/**
 * An image that the agent makes itself, so that a group's network needs no registry. Its one file
 * is a program that sleeps for ever, in one page of memory.
 */
final class PauseImage {
  static final String NAME = "steppe/pause:1";
  static final String PROGRAM = "/pause";

  private record Machine(int elfNumber, String code) {}

  private static final Map<String, Machine> MACHINES =
      Map.of(
          // again: mov eax, 34 (pause); syscall; jmp again
          "amd64", new Machine(62, "b822000000 0f05 ebf7"),
          // again: mov x0, x1, x2 and x3, 0; mov x8, 73 (ppoll); svc 0; b again
          "arm64",
              new Machine(183, "000080d2 010080d2 020080d2 030080d2 280980d2 010000d4 faffff17"));

  private static final long LOAD_ADDRESS = 0x400000;
  private static final short FILE_HEADER_BYTES = 64;
  private static final short SEGMENT_HEADER_BYTES = 56;

  private final Engine engine;
  private final Images images;
  private final ReentrantLock making = new ReentrantLock();

  PauseImage(Engine engine, Images images) {
    this.engine = engine;
    this.images = images;
  }

  void provide() throws StartException, IOException, InterruptedException {
    making.lockInterruptibly();
    try {
      if (!images.has(NAME)) {
        String architecture = engine.get("/version").path("Arch").asString("");
        Machine machine = MACHINES.get(architecture);
        if (machine == null) {
          throw StartException.permanent(
              "On %s, a group's network needs the node's docker.pause-image"
                  .formatted(architecture));
        }
        images.upload(
            "/images/create?fromSrc=-&repo=" + Engine.escaped(NAME),
            new ByteArrayInputStream(archive(executable(machine))));
      }
    } finally {
      making.unlock();
    }
  }

  /** A 64-bit ELF file with one segment, which is the whole file. */
  private static byte[] executable(Machine machine) {
    byte[] code = HexFormat.of().parseHex(machine.code().replace(" ", ""));
    int headers = FILE_HEADER_BYTES + SEGMENT_HEADER_BYTES;
    long size = (long) headers + code.length;
    return ByteBuffer.allocate((int) size)
        .order(ByteOrder.LITTLE_ENDIAN)
        .put(new byte[] {0x7f, 'E', 'L', 'F', 2, 1, 1, 0, 0, 0, 0, 0, 0, 0, 0, 0})
        .putShort((short) 2) // executable
        .putShort((short) machine.elfNumber())
        .putInt(1) // version
        .putLong(LOAD_ADDRESS + headers) // entry point
        .putLong(FILE_HEADER_BYTES) // where the segment headers are
        .putLong(0) // no sections
        .putInt(0) // flags
        .putShort(FILE_HEADER_BYTES)
        .putShort(SEGMENT_HEADER_BYTES)
        .putShort((short) 1) // segments
        .put(new byte[6]) // no sections
        .putInt(1) // a segment to load
        .putInt(5) // readable and executable
        .putLong(0) // its place in the file
        .putLong(LOAD_ADDRESS)
        .putLong(LOAD_ADDRESS)
        .putLong(size)
        .putLong(size)
        .putLong(0x10000) // alignment
        .put(code)
        .array();
  }

  private static byte[] archive(byte[] program) throws IOException {
    var bytes = new ByteArrayOutputStream();
    try (var tar = new TarArchiveOutputStream(bytes)) {
      var entry = new TarArchiveEntry(PROGRAM.substring(1));
      entry.setMode(0755);
      entry.setModTime(0);
      entry.setSize(program.length);
      tar.putArchiveEntry(entry);
      tar.write(program);
      tar.closeArchiveEntry();
    }
    return bytes.toByteArray();
  }
}
