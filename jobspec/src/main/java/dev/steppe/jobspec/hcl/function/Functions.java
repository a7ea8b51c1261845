package dev.steppe.jobspec.hcl.function;

import static java.util.stream.Collectors.toUnmodifiableMap;

import dev.steppe.jobspec.hcl.value.EvaluationBudget;
import dev.steppe.jobspec.hcl.value.Value;
import dev.steppe.jobspec.hcl.value.ValueException;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.random.RandomGenerator;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Nomad's functions, bound to one document's budget, disk and source of randomness. */
public final class Functions {
  private static final int STEPS_PER_CALL = 4;

  private static final Map<String, FunctionDefinition> DEFINITIONS =
      Stream.of(
              CollectionFunctions.all(),
              NumberFunctions.all(),
              StringFunctions.all(),
              SetFunctions.all(),
              Format.all(),
              EncodingFunctions.all(),
              CryptoFunctions.all(),
              DateFunctions.all(),
              NetworkFunctions.all(),
              FileFunctions.all())
          .flatMap(List::stream)
          .collect(toUnmodifiableMap(FunctionDefinition::name, definition -> definition));

  private final EvaluationBudget budget;
  private final @Nullable FileAccess files;
  private final RandomGenerator random;

  public Functions(EvaluationBudget budget, @Nullable FileAccess files, RandomGenerator random) {
    this.budget = budget;
    this.files = files;
    this.random = random;
  }

  public static Set<String> names() {
    return DEFINITIONS.keySet();
  }

  /**
   * Calls a function. Reading its arguments and making its result are counted here; a function
   * itself counts any work beyond that, before doing it.
   *
   * @throws ValueException if the call is wrong
   */
  public Value call(String name, List<Value> arguments) {
    FunctionDefinition function = DEFINITIONS.get(name);
    if (function == null) {
      throw new ValueException("there is no such function");
    }
    if (arguments.size() < function.fewest() || arguments.size() > function.most()) {
      throw new ValueException("it takes " + count(function) + ", not " + arguments.size());
    }
    budget.spend(STEPS_PER_CALL);
    var call = new Arguments(arguments, budget, files, random);
    if (function.picks()) {
      return function.body().apply(call);
    }
    arguments.forEach(budget::spendOn);
    return budget.spendOn(function.body().apply(call));
  }

  private static String count(FunctionDefinition function) {
    String fewest = function.fewest() + (function.fewest() == 1 ? " argument" : " arguments");
    if (function.most() == FunctionDefinition.ANY_NUMBER) {
      return "at least " + fewest;
    }
    return function.most() == function.fewest()
        ? fewest
        : function.fewest() + " to " + function.most() + " arguments";
  }
}
