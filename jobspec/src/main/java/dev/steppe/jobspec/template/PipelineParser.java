package dev.steppe.jobspec.template;

import dev.steppe.jobspec.template.Syntax.Command;
import dev.steppe.jobspec.template.Syntax.Literal;
import dev.steppe.jobspec.template.Syntax.Pipeline;
import dev.steppe.jobspec.template.Syntax.Term;
import dev.steppe.jobspec.template.TemplateToken.Kind;
import dev.steppe.jobspec.text.Names;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.Supplier;

/** Reads what is inside an action, and knows which variables are declared there. */
final class PipelineParser {
  private static final int MAX_NESTING = 200;
  private static final int MAX_VARIABLES = 2000;

  private final Lexer tokens;
  private final Map<String, Builtin> functions;
  private final List<TextTemplate.Use> uses = new ArrayList<>();
  private List<String> declared = new ArrayList<>(List.of("$"));
  private int nesting;

  PipelineParser(Lexer tokens, Map<String, Builtin> functions) {
    this.tokens = tokens;
    this.functions = functions;
  }

  List<TextTemplate.Use> uses() {
    return List.copyOf(uses);
  }

  <T> T deeper(Supplier<T> part) {
    if (++nesting > MAX_NESTING) {
      throw tokens.error(tokens.peek(0).at(), "this is nested more than " + MAX_NESTING + " deep");
    }
    T parsed = part.get();
    nesting--;
    return parsed;
  }

  <T> T inScope(Supplier<T> part) {
    int outer = declared.size();
    T parsed = part.get();
    declared.subList(outer, declared.size()).clear();
    return parsed;
  }

  <T> T inNewTemplate(Supplier<T> part) {
    List<String> outer = declared;
    declared = new ArrayList<>(List.of("$"));
    T parsed = part.get();
    declared = outer;
    return parsed;
  }

  String quotedName() {
    TemplateToken token = tokens.next();
    return text(token).orElseThrow(() -> tokens.unexpected(token, "a name in quotes"));
  }

  Pipeline pipeline(int mostVariables) {
    List<TemplateToken> targets = targets(mostVariables);
    boolean declares = !targets.isEmpty() && tokens.accept(":=");
    if (!targets.isEmpty() && !declares && !tokens.accept("=")) {
      throw tokens.unexpected(tokens.peek(0), ":=");
    }
    targets.forEach(declares ? this::declare : this::variable);
    List<Command> commands = new ArrayList<>(List.of(command()));
    while (tokens.accept("|") && !atEndOfCommand()) {
      Command next = command();
      if (next.head() instanceof Literal || next.head() instanceof Syntax.Dot) {
        throw tokens.error(next.at(), "only a function can follow |");
      }
      commands.add(next);
    }
    return new Pipeline(targets.stream().map(TemplateToken::text).toList(), declares, commands);
  }

  private List<TemplateToken> targets(int most) {
    TemplateToken after = tokens.peek(1);
    if (tokens.peek(0).kind() != Kind.VARIABLE
        || !(after.is(":=") || after.is("=") || after.is(","))) {
      return List.of();
    }
    List<TemplateToken> targets = new ArrayList<>(List.of(tokens.next()));
    if (most > 1 && tokens.peek(1).kind() == Kind.VARIABLE && tokens.accept(",")) {
      targets.add(tokens.next());
    }
    return targets;
  }

  private Command command() {
    int at = tokens.peek(0).at();
    Term head = operand();
    List<Term> arguments = new ArrayList<>();
    while (!atEndOfCommand()) {
      if (tokens.peek(0).joined()) {
        throw tokens.unexpected(tokens.peek(0), "a space");
      }
      arguments.add(operand());
    }
    return new Command(at, head, arguments);
  }

  private boolean atEndOfCommand() {
    TemplateToken next = tokens.peek(0);
    return next.kind() == Kind.CLOSE || next.is("|") || next.is(")");
  }

  private Term operand() {
    List<String> fields = new ArrayList<>();
    TemplateToken first = tokens.next();
    Term start = term(first);
    if (first.kind() == Kind.FIELD) {
      fields.add(first.text().substring(1));
    }
    boolean takesFields = !(start instanceof Literal) && !first.is(".");
    while (takesFields && tokens.peek(0).kind() == Kind.FIELD && tokens.peek(0).joined()) {
      fields.add(tokens.next().text().substring(1));
    }
    return fields.isEmpty() ? start : new Syntax.Chain(start, fields);
  }

  private Term term(TemplateToken token) {
    if (token.is("(")) {
      Pipeline inner = deeper(() -> pipeline(1));
      if (!tokens.accept(")")) {
        throw tokens.error(token.at(), "this parenthesis is never closed");
      }
      return inner;
    }
    if (token.is(".") || token.kind() == Kind.FIELD) {
      return new Syntax.Dot();
    }
    return switch (token.kind()) {
      case LITERAL -> new Literal(constant(token));
      case VARIABLE -> variable(token);
      case WORD -> word(token);
      default -> throw tokens.unexpected(token, "a value");
    };
  }

  private Term word(TemplateToken token) {
    String name = token.text();
    if (Set.of("true", "false", "nil").contains(name)) {
      return new Literal(name.equals("nil") ? GoValues.NIL : Boolean.valueOf(name));
    }
    Builtin function =
        Optional.ofNullable(functions.get(name))
            .or(() -> Builtins.refusing(name))
            .orElseThrow(() ->
                tokens.error(
                    token.at(),
                    "there is no function %s.%s"
                        .formatted(token.described(), Names.didYouMean(name, functions.keySet()))));
    String source = tokens.text();
    uses.add(
        new TextTemplate.Use(name, text(tokens.peek(0)), () -> Position.of(source, token.at())));
    return new Syntax.Named(function);
  }

  private void declare(TemplateToken variable) {
    if (declared.size() >= MAX_VARIABLES) {
      throw tokens.error(variable.at(), "there are more than " + MAX_VARIABLES + " variables");
    }
    declared.add(variable.text());
  }

  private Term variable(TemplateToken token) {
    if (!declared.contains(token.text())) {
      throw tokens.error(
          token.at(),
          "the variable %s is not declared.%s"
              .formatted(token.described(), Names.didYouMean(token.text(), declared)));
    }
    return new Syntax.Variable(token.text());
  }

  private Optional<String> text(TemplateToken token) {
    return token.kind() == Kind.LITERAL && constant(token) instanceof String text
        ? Optional.of(text)
        : Optional.empty();
  }

  private Object constant(TemplateToken token) {
    try {
      return Literals.read(token.text());
    } catch (RenderException fault) {
      throw tokens.error(token.at(), fault.problem());
    }
  }
}
