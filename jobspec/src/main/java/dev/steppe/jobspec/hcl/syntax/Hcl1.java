package dev.steppe.jobspec.hcl.syntax;

/** What to say about forms that HCL1 allowed and HCL2 does not. Each shows the HCL2 form. */
final class Hcl1 {
  private static final int LONGEST_QUOTE = 60;

  private Hcl1() {}

  static String trailingComma(String item) {
    return "HCL1 allowed a comma here. In HCL2, end the line without one: " + shortened(item);
  }

  static String sharedLine(String item) {
    return "HCL1 allowed several on a line. In HCL2, each argument and block has a line of its own, and so has the closing brace of a longer block:\n    %s\n    ..."
        .formatted(shortened(item));
  }

  static String crowdedBlock(String header) {
    return "HCL1 allowed more, but in HCL2 a block on one line holds a single argument. Give each item a line of its own:\n    %s {\n      ...\n    }"
        .formatted(shortened(header));
  }

  static String oddName(String blockType, String name) {
    if (Identifiers.isValid(name)) {
      return "HCL1 allowed quotes around a name. In HCL2, leave them out: %s = ..."
          .formatted(shortened(name));
    }
    String advice =
        "HCL1 allowed such a name in a block. In HCL2 it can only be a quoted key in an object";
    return blockType.isEmpty()
        ? advice + "."
        : advice
            + ", so assign one:\n    %s = {\n      \"%s\" = ...\n    }"
                .formatted(shortened(blockType), shortened(name));
  }

  static String quotedBlockType(String name) {
    return Identifiers.isValid(name)
        ? "HCL1 allowed quotes around a block's type. In HCL2, leave them out: %s { ... }"
            .formatted(shortened(name))
        : "HCL1 allowed such a name for a block. In HCL2 it can only be a quoted key in an object: \"%s\" = { ... }"
            .formatted(shortened(name));
  }

  static String blockInObject(String key) {
    return "HCL1 allowed a block inside an object. In HCL2, assign it: %s = { ... }"
        .formatted(shortened(key));
  }

  static String braceOnNextLine(String header) {
    return "HCL1 allowed the brace on the next line. In HCL2, it follows on the same one: %s {"
        .formatted(shortened(header));
  }

  static String shortened(String text) {
    int end = 0;
    while (end < text.length()
        && end < LONGEST_QUOTE
        && !Character.isISOControl(text.charAt(end))) {
      end = text.offsetByCodePoints(end, 1);
    }
    return end == text.length() ? text : text.substring(0, end) + "...";
  }
}
