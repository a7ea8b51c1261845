package dev.steppe.jobspec.template;

import java.util.List;
import java.util.Map;

/** The parts of a parsed template. Each {@code at} is an offset in its text. */
interface Syntax {

  record Tree(
      String text,
      List<Node> body,
      Map<String, List<Node>> definitions,
      List<TextTemplate.Use> uses) {}

  sealed interface Node {
    int at();
  }

  record Text(int at, String text) implements Node {}

  record Action(int at, Pipeline pipeline) implements Node {}

  /** An {@code if}, or a {@code with}, which also moves the dot. */
  record Branch(int at, boolean movesDot, Pipeline test, List<Node> body, List<Node> otherwise)
      implements Node {}

  record Range(int at, Pipeline over, List<Node> body, List<Node> otherwise) implements Node {}

  record Include(int at, String name, Term dot) implements Node {}

  record Jump(int at, Flow flow) implements Node {}

  enum Flow {
    NEXT,
    BREAK,
    CONTINUE
  }

  sealed interface Term {}

  record Literal(Object value) implements Term {}

  record Dot() implements Term {}

  record Variable(String name) implements Term {}

  record Named(Builtin function) implements Term {}

  record Chain(Term start, List<String> fields) implements Term {}

  /** Commands joined by bars. It declares its variables, or else assigns to them. */
  record Pipeline(List<String> variables, boolean declares, List<Command> commands)
      implements Term {}

  record Command(int at, Term head, List<Term> arguments) {}
}
