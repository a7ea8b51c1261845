package dev.steppe.cli.client.output;

/**
 * What a piece of text means to its reader. The words must say it too: colour only adds to them.
 */
public enum TextStyle {
  PLAIN(""),
  HEADING("1"),
  QUIET("2"),
  GOOD("32"),
  NOTABLE("33"),
  BAD("31");

  private final String code;

  TextStyle(String code) {
    this.code = code;
  }

  /** The style of a job's, allocation's, deployment's, node's or check's status. */
  public static TextStyle ofStatus(String status) {
    return switch (status) {
      case "running", "successful", "ready", "passing", "healthy", "eligible" -> GOOD;
      case "pending", "paused", "blocked", "warning", "unknown", "ineligible", "disconnected" ->
          NOTABLE;
      case "failed", "lost", "down", "critical", "unhealthy" -> BAD;
      default -> PLAIN;
    };
  }

  String paint(String text) {
    return code.isEmpty() || text.isEmpty() ? text : "\033[" + code + "m" + text + "\033[0m";
  }
}
