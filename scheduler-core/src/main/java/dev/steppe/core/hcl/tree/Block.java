package dev.steppe.core.hcl.tree;

import dev.steppe.core.hcl.source.Range;
import java.util.List;

/**
 * {@code type "label" { body }}.
 *
 * @param range the type and the labels
 */
public record Block(String type, List<String> labels, Body body, Range range) {
  public Block {
    labels = List.copyOf(labels);
  }
}
