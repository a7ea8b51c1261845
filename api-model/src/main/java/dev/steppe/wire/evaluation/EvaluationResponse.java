package dev.steppe.wire.evaluation;

import dev.steppe.wire.json.Wire;

/** The evaluation that a request caused. */
@Wire
public record EvaluationResponse(String evalId, long index) {}
