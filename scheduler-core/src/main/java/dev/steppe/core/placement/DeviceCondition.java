package dev.steppe.core.placement;

import dev.steppe.core.cluster.Node;
import dev.steppe.core.cluster.NodeDevice;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** The comparison in a device's constraint or affinity. */
final class DeviceCondition {
  private static final String ATTRIBUTE = "${device.attr.";
  private static final String IDS = "${device.ids}";
  private static final Set<String> BY_AMOUNT = Set.of("=", "!=", "<", "<=", ">", ">=");

  private final Operand left;
  private final String operator;
  private final Operand right;
  private final ConstraintMatcher matcher;

  DeviceCondition(String left, String operator, String right) {
    this.left = new Operand(left);
    // Each device has one ID, so a list of them names those that will do.
    this.operator =
        left.equals(IDS) && operator.startsWith("set_contains") ? "set_contains_any" : operator;
    this.right = new Operand(right);
    this.matcher = new ConstraintMatcher(left, this.operator, right);
  }

  boolean holdsFor(NodeDevice device, Node node) {
    String actual = valueOf(left, device, node);
    String expected = valueOf(right, device, node);
    Quantity has = Quantity.parse(actual).orElse(null);
    Quantity wanted = Quantity.parse(expected).orElse(null);
    if (!BY_AMOUNT.contains(operator) || (has == null && wanted == null)) {
      return matcher.holds(actual, expected);
    }
    if (has == null || wanted == null || !has.base().equals(wanted.base())) {
      return operator.equals("!=");
    }
    return matcher.holds(has.number(), wanted.number());
  }

  private static @Nullable String valueOf(Operand operand, NodeDevice device, Node node) {
    return switch (operand.text()) {
      case IDS -> device.id();
      case "${device.vendor}" -> device.vendor();
      case "${device.type}" -> device.type();
      case "${device.model}" -> device.model();
      case String text when text.startsWith(ATTRIBUTE) && !operand.isLiteral() ->
          device.attributes().get(text.substring(ATTRIBUTE.length(), text.length() - 1));
      default -> operand.on(node);
    };
  }
}
