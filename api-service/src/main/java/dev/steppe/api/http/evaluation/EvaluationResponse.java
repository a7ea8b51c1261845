package dev.steppe.api.http.evaluation;

import dev.steppe.api.http.json.Wire;

/** The evaluation that a request caused. */
@Wire
public record EvaluationResponse(String evalId, long index) {}
