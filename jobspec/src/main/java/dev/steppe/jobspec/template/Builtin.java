package dev.steppe.jobspec.template;

import java.util.function.Function;

/** A function that templates can call, with the least and most arguments that it takes. */
record Builtin(String name, int least, int most, Function<Call, Object> body) {
  static final int ANY = Integer.MAX_VALUE;

  static Builtin of(String name, int arguments, Function<Call, Object> body) {
    return new Builtin(name, arguments, arguments, body);
  }

  static Builtin onText(String name, Function<String, Object> body) {
    return of(name, 1, call -> body.apply(call.text(0)));
  }

  Builtin named(String other) {
    return new Builtin(other, least, most, body);
  }

  Object call(Call call) {
    try {
      if (call.count() < least || call.count() > most) {
        String wanted =
            least == most ? "" + least : most == ANY ? least + " or more" : least + " to " + most;
        throw new RenderException(
            "expected %s arguments, but got %d".formatted(wanted, call.count()));
      }
      call.values().forEach(argument -> charge(argument, call.budget()));
      Object result = body.apply(call);
      charge(result, call.budget());
      return result;
    } catch (RenderException fault) {
      throw new RenderException(name + ": " + fault.problem());
    }
  }

  private static void charge(Object value, RenderBudget budget) {
    if (GoValues.plain(value) instanceof String text) {
      Output.checkRoom(text.length());
      budget.spendOnText(text.length());
    }
  }
}
