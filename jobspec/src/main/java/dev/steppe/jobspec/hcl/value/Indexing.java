package dev.steppe.jobspec.hcl.value;

import java.math.BigDecimal;

/** Picks an element by its position. */
public final class Indexing {
  private Indexing() {}

  public static Value item(Value.Seq seq, Value.Num index) {
    if (seq.kind() == Value.Seq.Kind.SET) {
      throw new ValueException("the elements of a set have no positions");
    }
    int size = seq.items().size();
    if (!index.isWhole()
        || index.value().signum() < 0
        || index.value().compareTo(BigDecimal.valueOf(size)) >= 0) {
      throw new ValueException(
          size == 0
              ? "the list is empty"
              : "the index must be a whole number from 0 to " + (size - 1));
    }
    return seq.items().get(index.value().intValue());
  }
}
