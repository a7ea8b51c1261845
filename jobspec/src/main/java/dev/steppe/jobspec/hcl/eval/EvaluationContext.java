package dev.steppe.jobspec.hcl.eval;

import dev.steppe.jobspec.hcl.source.DiagnosticCollector;
import dev.steppe.jobspec.hcl.source.LimitExceededException;
import dev.steppe.jobspec.hcl.source.Range;
import dev.steppe.jobspec.hcl.syntax.Expr;
import dev.steppe.jobspec.hcl.syntax.ParsedBody;
import dev.steppe.jobspec.hcl.value.Converter;
import dev.steppe.jobspec.hcl.value.EvaluationBudget;
import dev.steppe.jobspec.hcl.value.Numbers;
import dev.steppe.jobspec.hcl.value.ValueException;
import dev.steppe.jobspec.text.Names;
import java.util.Collection;
import java.util.List;
import java.util.Optional;
import java.util.function.Supplier;

/** The state of one document's evaluation: its errors, its budget and how far it has got. */
final class EvaluationContext {
  private static final int MAX_DEPTH = 128;

  /** Unwinding the stack costs far more than building it did. */
  private static final int STEPS_PER_FAILURE = 40;

  final DiagnosticCollector report;
  final EvaluationBudget budget = new EvaluationBudget();
  final Numbers numbers = new Numbers(budget);
  final Converter converter = new Converter(budget);

  private Range place;
  private int depth;
  private boolean quiet;
  private int inheritedFailures;

  EvaluationContext(DiagnosticCollector report, Range start) {
    this.report = report;
    this.place = start;
  }

  /** The outermost expression in hand, which is blamed if a limit is passed. */
  Range place() {
    return place;
  }

  void enter(Range expression) {
    if (depth == 0) {
      place = expression;
    }
    if (++depth > MAX_DEPTH) {
      throw new LimitExceededException(
          "Nesting too deep",
          "Expressions and the locals they use may be nested at most "
              + MAX_DEPTH
              + " levels deep. Define each local before those that use it.");
    }
    budget.spend(1);
  }

  void leave() {
    depth--;
  }

  /** Evaluates something whose errors are reported, even from inside a {@code try}. */
  <T> Optional<T> attempt(Supplier<T> work) {
    return run(false, work);
  }

  /** Evaluates something whose errors do not count, such as the branch not taken. */
  <T> Optional<T> attemptQuietly(Supplier<T> work) {
    int before = inheritedFailures;
    Optional<T> result = run(true, work);
    // Falling back from a broken variable would only lead to errors that are not the author's.
    if (result.isEmpty() && inheritedFailures > before) {
      throw new FailedException();
    }
    return result;
  }

  /** Evaluates one of several parts, so that an error in it does not hide errors in the others. */
  <T> Optional<T> attemptPart(Supplier<T> work) {
    return run(quiet, work);
  }

  private <T> Optional<T> run(boolean quietly, Supplier<T> work) {
    boolean outer = quiet;
    int outerDepth = depth;
    quiet = quietly;
    try {
      return Optional.of(work.get());
    } catch (FailedException _) {
      budget.spend((1L + depth - outerDepth) * STEPS_PER_FAILURE);
      depth = outerDepth;
      return Optional.empty();
    } finally {
      quiet = outer;
    }
  }

  /** Abandons an expression because of an error that was reported somewhere else. */
  FailedException inheritFailure() {
    inheritedFailures++;
    return new FailedException();
  }

  FailedException fail(String summary, String detail, Range range) {
    if (!quiet) {
      report.add(summary, detail, range);
    }
    return new FailedException();
  }

  /** Runs an operation on values, and blames a place if it refuses them. */
  <T> T checked(String summary, Range range, Supplier<T> operation) {
    try {
      return operation.get();
    } catch (ValueException e) {
      throw fail(summary, sentence(e), range);
    }
  }

  static String sentence(ValueException error) {
    String clause = String.valueOf(error.getMessage());
    return Character.toUpperCase(clause.charAt(0)) + clause.substring(1) + ".";
  }

  String didYouMean(String name, Collection<String> known) {
    if (quiet) {
      return "";
    }
    budget.spend(Math.min(known.size(), 1000) * (1L + Math.min(name.length(), 64) / 4));
    return Names.didYouMean(name, known);
  }

  /** Reports whatever else the body of one of the language's own blocks holds. */
  void allowOnly(ParsedBody body, List<String> arguments, List<String> blocks) {
    budget.spend((long) body.arguments().size() + body.blocks().size());
    for (ParsedBody.Argument argument : body.arguments()) {
      if (!arguments.contains(argument.name())) {
        report.add(
            "Unsupported argument",
            "An argument named "
                + Names.quoted(argument.name())
                + " is not expected here."
                + didYouMean(argument.name(), arguments),
            argument.nameRange());
      }
    }
    refuseOtherBlocks(body, blocks);
  }

  /** Reports the blocks that are not of the given types, none of which takes a label. */
  void refuseOtherBlocks(ParsedBody body, List<String> types) {
    for (ParsedBody.Nested block : body.blocks()) {
      if (types.contains(block.type())) {
        refuseLabels(block);
      } else {
        String hint =
            types.isEmpty()
                ? " To set a value, write name = { ... }."
                : didYouMean(block.type(), types);
        report.add(
            "Unsupported block type",
            "Blocks of type " + Names.quoted(block.type()) + " are not expected here." + hint,
            block.range());
      }
    }
  }

  Expr required(ParsedBody.Nested block, String argument) {
    return block
        .body()
        .expression(argument)
        .orElseThrow(() ->
            fail(
                "Missing required argument",
                "A " + block.type() + " block needs the argument \"" + argument + "\".",
                block.range()));
  }

  void refuseLabels(ParsedBody.Nested block) {
    if (!block.labels().isEmpty()) {
      report.add("Extraneous label", "A " + block.type() + " block takes no label.", block.range());
    }
  }
}
