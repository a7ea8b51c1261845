package dev.steppe.jobspec.template;

import java.time.Instant;
import java.util.List;

/** Functions that read the task's environment, files and node. */
final class HostBuiltins {
  private HostBuiltins() {}

  static List<Builtin> all() {
    return List.of(
        Builtin.of("env", 1, HostBuiltins::env),
        Builtin.of("envOrDefault", 2, call -> env(call).isEmpty() ? call.text(1) : env(call)),
        Builtin.of("mustEnv", 1, HostBuiltins::mustEnv),
        Builtin.of("file", 1, HostBuiltins::file),
        new Builtin("timestamp", 0, 1, HostBuiltins::timestamp),
        Builtin.of("sockaddr", 1, SocketAddresses::evaluate));
  }

  private static String env(Call call) {
    return call.sources().env(call.text(0));
  }

  private static String mustEnv(Call call) {
    String value = env(call);
    if (value.isEmpty()) {
      throw new RenderException("the variable is not set");
    }
    return value;
  }

  private static String file(Call call) {
    String path = call.text(0).strip();
    return path.isEmpty()
        ? ""
        : call.askUntil(TemplateQuery.of(TemplateQuery.Kind.FILE, path), ResponseReader::exists)
            .stringValue("");
  }

  private static String timestamp(Call call) {
    Instant time = Instant.ofEpochSecond(call.sources().firstRendered().getEpochSecond());
    return switch (call.optionalText(0)) {
      case "" -> time.toString();
      case "unix" -> Long.toString(time.getEpochSecond());
      default -> throw new RenderException("the only format that is supported is \"unix\"");
    };
  }
}
