package dev.steppe.wire.problem;

import dev.steppe.wire.json.Wire;
import java.util.List;

/**
 * Present problems, the most urgent first.
 *
 * @param omitted how many more there are
 * @param unseen what the caller may not read, and so was not looked at, in sentences
 */
@Wire
public record ProblemList(List<ProblemView> problems, int omitted, List<String> unseen) {}
