package dev.steppe.jobspec.schema;

/** The kinds of value that a field can hold. */
public enum Shape {
  TEXT("a string"),
  NUMBER("a whole number"),
  BOOLEAN("true or false"),
  DURATION("a duration such as \"30s\" or \"1h30m\""),
  /** One of an enum's constants. */
  CHOICE("a string"),
  TEXT_LIST("a list of strings"),
  NUMBER_LIST("a list of whole numbers"),
  TEXT_MAP("a map of strings"),
  MULTI_MAP("a map of lists of strings"),
  /** Lists, maps and scalars that the job specification does not describe. */
  FREE_MAP("an object"),
  BLOCK("a block"),
  BLOCK_LIST("a list of blocks");

  private final String description;

  Shape(String description) {
    this.description = description;
  }

  /** What errors say was expected. */
  public String description() {
    return description;
  }

  public boolean isBlock() {
    return this == BLOCK || this == BLOCK_LIST;
  }

  public boolean isList() {
    return this == TEXT_LIST || this == NUMBER_LIST;
  }

  public boolean isMap() {
    return this == TEXT_MAP || this == MULTI_MAP || this == FREE_MAP;
  }
}
