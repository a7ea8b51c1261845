package dev.steppe.jobspec.hcl.syntax;

/** The operators that take two operands. A longer symbol comes before its own prefix. */
public enum Operator {
  OR("||", 0),
  AND("&&", 1),
  EQUAL("==", 2),
  NOT_EQUAL("!=", 2),
  AT_MOST("<=", 3),
  AT_LEAST(">=", 3),
  LESS("<", 3),
  GREATER(">", 3),
  ADD("+", 4),
  SUBTRACT("-", 4),
  MULTIPLY("*", 5),
  DIVIDE("/", 5),
  REMAINDER("%", 5);

  final String symbol;
  final int precedence;

  Operator(String symbol, int precedence) {
    this.symbol = symbol;
    this.precedence = precedence;
  }
}
