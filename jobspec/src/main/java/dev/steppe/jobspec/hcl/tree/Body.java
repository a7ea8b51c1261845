package dev.steppe.jobspec.hcl.tree;

import dev.steppe.jobspec.hcl.source.Range;
import java.util.List;

/** The contents of a file or a block, in the order written. No two attributes share a name. */
public record Body(List<Attribute> attributes, List<Block> blocks, Range range) {
  public Body {
    attributes = List.copyOf(attributes);
    blocks = List.copyOf(blocks);
  }

  public List<Block> blocks(String type) {
    return blocks.stream().filter(block -> block.type().equals(type)).toList();
  }
}
