package dev.steppe.jobspec.job;

import java.util.Locale;
import java.util.Optional;
import java.util.stream.Stream;

/** Who may use a volume at one time. */
public enum AccessMode {
  SINGLE_NODE_READER_ONLY,
  SINGLE_NODE_WRITER,
  SINGLE_NODE_SINGLE_WRITER,
  SINGLE_NODE_MULTI_WRITER,
  MULTI_NODE_READER_ONLY,
  MULTI_NODE_SINGLE_WRITER,
  MULTI_NODE_MULTI_WRITER;

  public static Optional<AccessMode> named(String name) {
    return Stream.of(values()).filter(mode -> mode.wireName().equals(name)).findFirst();
  }

  /** As a job spells it, such as {@code single-node-writer}. */
  public String wireName() {
    return name().toLowerCase(Locale.ROOT).replace('_', '-');
  }

  public boolean allowsWriting() {
    return this != SINGLE_NODE_READER_ONLY && this != MULTI_NODE_READER_ONLY;
  }

  public boolean allowsManyWriters() {
    return this == SINGLE_NODE_MULTI_WRITER || this == MULTI_NODE_MULTI_WRITER;
  }

  public boolean spansNodes() {
    return name().startsWith("MULTI_NODE");
  }
}
