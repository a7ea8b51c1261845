package dev.steppe.jobspec.hcl.tree;

import dev.steppe.jobspec.hcl.source.Range;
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
