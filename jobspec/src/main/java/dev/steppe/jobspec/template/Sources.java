package dev.steppe.jobspec.template;

import java.time.Instant;
import java.util.Optional;
import tools.jackson.databind.JsonNode;

/** All that a rendering can see. */
public interface Sources {

  /** A variable of the task or a fact about its node, or else empty text. */
  String env(String name);

  /** The latest answer, or nothing while there has been none. */
  Optional<JsonNode> answer(TemplateQuery query);

  /** Why the task may not ask this, if it may not. */
  Optional<String> objection(TemplateQuery query);

  /** When the task's templates were first rendered. */
  Instant firstRendered();
}
