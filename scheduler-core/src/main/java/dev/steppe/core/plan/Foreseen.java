package dev.steppe.core.plan;

import dev.steppe.core.environment.Environment;
import dev.steppe.jobspec.template.Sources;
import dev.steppe.jobspec.template.TemplateQuery;
import java.time.Instant;
import java.util.Optional;
import java.util.function.Function;
import tools.jackson.databind.JsonNode;

/** What a server can answer in a node's place, when it renders a template for a plan. */
record Foreseen(Environment environment, Function<TemplateQuery, Optional<JsonNode>> answers)
    implements Sources {
  @Override
  public String env(String name) {
    return environment.lookup(name).orElse("");
  }

  @Override
  public Optional<JsonNode> answer(TemplateQuery query) {
    return answers.apply(query);
  }

  @Override
  public Optional<String> objection(TemplateQuery query) {
    return Optional.empty();
  }

  @Override
  public Instant firstRendered() {
    return Instant.EPOCH;
  }
}
