package dev.steppe.jobspec.template;

import dev.steppe.jobspec.template.Syntax.Command;
import dev.steppe.jobspec.template.Syntax.Flow;
import dev.steppe.jobspec.template.Syntax.Node;
import dev.steppe.jobspec.template.Syntax.Pipeline;
import dev.steppe.jobspec.template.Syntax.Term;
import dev.steppe.jobspec.text.Names;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.function.Supplier;

/** Runs a parsed template once. */
final class TemplateEvaluator {
  private record Frame(Object dot, VariableScope scope, Output out) {
    Frame at(Object other) {
      return new Frame(other, scope, out);
    }
  }

  private final Syntax.Tree tree;
  private final QueryTracker tracker;
  private final RenderBudget budget;
  private final boolean errorOnMissingKey;
  private final Scratch scratch = new Scratch();

  TemplateEvaluator(
      Syntax.Tree tree, QueryTracker tracker, RenderBudget budget, boolean errorOnMissingKey) {
    this.tree = tree;
    this.tracker = tracker;
    this.budget = budget;
    this.errorOnMissingKey = errorOnMissingKey;
  }

  QueryTracker tracker() {
    return tracker;
  }

  RenderBudget budget() {
    return budget;
  }

  Scratch scratch() {
    return scratch;
  }

  String run() {
    return textOf(tree.body(), GoValues.NIL);
  }

  /** The text that a defined template gives. */
  String execute(String name, Object dot) {
    List<Node> body = tree.definitions().get(name);
    if (body == null) {
      throw new RenderException("no template of that name is defined");
    }
    return budget.deeper(() -> textOf(body, dot));
  }

  private String textOf(List<Node> body, Object dot) {
    var frame = new Frame(dot, new VariableScope(dot, budget), new Output(budget));
    walk(body, frame);
    return frame.out().toString();
  }

  private Flow walk(List<Node> nodes, Frame frame) {
    for (Node node : nodes) {
      Flow flow = located(node.at(), () -> step(node, frame));
      if (flow != Flow.NEXT) {
        return flow;
      }
    }
    return Flow.NEXT;
  }

  private Flow step(Node node, Frame frame) {
    return switch (node) {
      case Syntax.Text text -> write(text.text(), frame);
      case Syntax.Action action -> {
        Object value = value(action.pipeline(), frame);
        if (!action.pipeline().variables().isEmpty()) {
          yield Flow.NEXT;
        }
        yield write(value instanceof Nil ? "<no value>" : GoValues.print(value, budget), frame);
      }
      case Syntax.Branch branch -> frame.scope().nested(() -> branch(branch, frame));
      case Syntax.Range range -> frame.scope().nested(() -> range(range, frame));
      case Syntax.Include include ->
          write(execute(include.name(), value(include.dot(), frame)), frame);
      case Syntax.Jump jump -> jump.flow();
    };
  }

  private static Flow write(String text, Frame frame) {
    frame.out().add(text);
    return Flow.NEXT;
  }

  private Flow branch(Syntax.Branch branch, Frame frame) {
    Object test = value(branch.test(), frame);
    return GoValues.isTrue(test)
        ? walk(branch.body(), branch.movesDot() ? frame.at(test) : frame)
        : walk(branch.otherwise(), frame);
  }

  private Flow range(Syntax.Range range, Frame frame) {
    List<String> variables = range.over().variables();
    List<Map.Entry<Object, Object>> items = GoValues.entries(value(range.over(), frame), budget);
    for (Map.Entry<Object, Object> item : items) {
      if (variables.size() == 2) {
        frame.scope().set(variables.getFirst(), item.getKey(), false);
      }
      if (!variables.isEmpty()) {
        frame.scope().set(variables.getLast(), item.getValue(), false);
      }
      if (frame.scope().nested(() -> walk(range.body(), frame.at(item.getValue()))) == Flow.BREAK) {
        break;
      }
    }
    return items.isEmpty() ? walk(range.otherwise(), frame) : Flow.NEXT;
  }

  private Object pipeline(Pipeline pipeline, Frame frame) {
    Object result = GoValues.NIL;
    List<Term> piped = List.of();
    for (Command command : pipeline.commands()) {
      List<Term> arguments = new ArrayList<>(command.arguments());
      arguments.addAll(piped);
      result = located(command.at(), () -> apply(command.head(), arguments, frame));
      piped = List.of(new Syntax.Literal(result));
    }
    for (String variable : pipeline.variables()) {
      frame.scope().set(variable, result, pipeline.declares());
    }
    return result;
  }

  private Object value(Term term, Frame frame) {
    return apply(term, List.of(), frame);
  }

  private Object apply(Term term, List<Term> arguments, Frame frame) {
    budget.spend(1L + arguments.size());
    if (!arguments.isEmpty() && !(term instanceof Syntax.Named || term instanceof Syntax.Chain)) {
      throw new RenderException("this is not a function, so it takes no arguments");
    }
    return switch (term) {
      case Syntax.Literal literal -> literal.value();
      case Syntax.Dot _ -> frame.dot();
      case Syntax.Variable variable -> frame.scope().get(variable.name());
      case Pipeline inner -> budget.deeper(() -> pipeline(inner, frame));
      case Syntax.Named named -> call(named.function(), arguments, frame);
      case Syntax.Chain chain -> chain(chain, arguments, frame);
    };
  }

  private Object chain(Syntax.Chain chain, List<Term> arguments, Frame frame) {
    Object reached = value(chain.start(), frame);
    if (reached instanceof Nil && !errorOnMissingKey) {
      return reached;
    }
    budget.spend(chain.fields().size());
    for (int i = 0; i < chain.fields().size(); i++) {
      String name = chain.fields().get(i);
      List<Term> given = i == chain.fields().size() - 1 ? arguments : List.of();
      if (reached instanceof Scratch) {
        reached = call(Scratch.method(name), given, frame);
      } else if (given.isEmpty()) {
        reached = GoValues.field(reached, name, errorOnMissingKey);
      } else {
        throw new RenderException("the field %s takes no arguments".formatted(Names.quoted(name)));
      }
    }
    return reached;
  }

  private Object call(Builtin function, List<Term> terms, Frame frame) {
    boolean stopsEarly = function.name().equals("and") || function.name().equals("or");
    List<Object> arguments = new ArrayList<>();
    for (Term term : terms) {
      Object argument = value(term, frame);
      if (stopsEarly && GoValues.isTrue(argument) == function.name().equals("or")) {
        return argument;
      }
      arguments.add(argument);
    }
    return budget.deeper(() -> function.call(new Call(function.name(), arguments, this)));
  }

  private <T> T located(int at, Supplier<T> work) {
    try {
      budget.spend(1);
      return work.get();
    } catch (RenderException fault) {
      throw new TemplateException(Position.of(tree.text(), at), fault.problem());
    }
  }
}
