package dev.steppe.jobspec.hcl.tree;

import java.util.List;
import java.util.OptionalInt;

/** Tells blocks from attributes in HCL written as JSON, where they look alike. */
@FunctionalInterface
public interface BlockSchema {
  /**
   * How many labels a block of this name has, or nothing if the name is not a block's.
   *
   * @param path the types of the enclosing blocks, outermost first, such as {@code [job, group]}
   */
  OptionalInt labels(List<String> path, String name);
}
