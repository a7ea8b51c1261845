package dev.steppe.jobspec.template;

import dev.steppe.jobspec.job.Template;
import dev.steppe.jobspec.schema.Defaults;
import java.time.Instant;
import java.util.Map;
import java.util.Optional;
import java.util.function.Function;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.json.JsonMapper;

/** What a real Consul and Nomad answered while Nomad rendered the recorded templates. */
final class Recorded implements Sources {
  private static final JsonNode ANSWERS = resource("answers.json");
  private static final Map<String, String> ENV =
      Map.of("NOMAD_NAMESPACE", "default", "node.datacenter", "dc1");
  private static final String INTERFACES =
      """
      [{"Name": "lo", "Address": "127.0.0.1"}, {"Name": "eth0", "Address": "203.0.113.5"},
       {"Name": "eth1", "Address": "10.1.2.3"}, {"Name": "eth2", "Address": "192.168.50.7"}]\
      """;

  static JsonNode resource(String name) {
    return JsonMapper.shared().readTree(Recorded.class.getResourceAsStream(name));
  }

  private final Function<TemplateQuery, Optional<JsonNode>> answers;

  Recorded() {
    this(Recorded::recorded);
  }

  private Recorded(Function<TemplateQuery, Optional<JsonNode>> answers) {
    this.answers = answers;
  }

  static Rendering render(String text) {
    return render(text, Recorded::recorded);
  }

  private static Rendering render(
      String text, Function<TemplateQuery, Optional<JsonNode>> answers) {
    return TextTemplate.parse(text, Defaults.of(Template.class)).render(new Recorded(answers));
  }

  /** The result, or the message of whatever went wrong. */
  static String outcome(String text) {
    return outcome(text, Recorded::recorded);
  }

  /** The same, with other answers. */
  static String outcome(String text, Function<TemplateQuery, Optional<JsonNode>> answers) {
    try {
      return switch (render(text, answers)) {
        case Rendering.Done done -> done.text();
        case Rendering.Failed failed -> "FAILED " + failed.problem();
        case Rendering.Waiting waiting -> "WAITING " + waiting.missing().values();
      };
    } catch (TemplateException e) {
      return "FAILED " + e.getMessage();
    }
  }

  @Override
  public String env(String name) {
    return ENV.getOrDefault(name, "");
  }

  @Override
  public Optional<JsonNode> answer(TemplateQuery query) {
    return answers.apply(query);
  }

  private static Optional<JsonNode> recorded(TemplateQuery query) {
    if (query.kind() == TemplateQuery.Kind.INTERFACES) {
      return Optional.of(JsonMapper.shared().readTree(INTERFACES));
    }
    String tag = query.parameters().getOrDefault("tag", "");
    return Optional.ofNullable(
        ANSWERS.get((query.kind() + " " + query.name() + " " + tag).strip()));
  }

  @Override
  public Optional<String> objection(TemplateQuery query) {
    return Optional.empty();
  }

  @Override
  public Instant firstRendered() {
    return Instant.parse("2026-01-02T03:04:05.678Z");
  }
}
