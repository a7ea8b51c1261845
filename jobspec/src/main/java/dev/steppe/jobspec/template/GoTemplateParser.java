package dev.steppe.jobspec.template;

import dev.steppe.jobspec.template.Syntax.Node;
import dev.steppe.jobspec.template.Syntax.Pipeline;
import dev.steppe.jobspec.template.TemplateToken.Kind;
import dev.steppe.jobspec.text.Names;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;

/** Reads a template's structure: its text, conditions, loops and definitions. */
final class GoTemplateParser {
  private final Lexer tokens;
  private final PipelineParser pipelines;
  private final Map<String, List<Node>> definitions = new HashMap<>();
  private boolean inLoop;

  private GoTemplateParser(Lexer tokens, Map<String, Builtin> functions) {
    this.tokens = tokens;
    this.pipelines = new PipelineParser(tokens, functions);
  }

  static Syntax.Tree parse(Lexer tokens, Map<String, Builtin> functions) {
    var parser = new GoTemplateParser(tokens, functions);
    List<Node> body = parser.nodes(true);
    if (tokens.peek(0).kind() != Kind.END) {
      TemplateToken stray = tokens.peek(1);
      throw tokens.error(stray.at(), "this %s belongs to nothing".formatted(stray.described()));
    }
    return new Syntax.Tree(tokens.text(), body, parser.definitions, parser.pipelines.uses());
  }

  /** Reads up to an {@code else}, an {@code end}, or the end of the text. */
  private List<Node> nodes(boolean topLevel) {
    List<Node> nodes = new ArrayList<>();
    while (tokens.peek(0).kind() != Kind.END && !isAt("end") && !isAt("else")) {
      TemplateToken token = tokens.next();
      if (token.kind() == Kind.TEXT) {
        nodes.add(new Syntax.Text(token.at(), token.text()));
      } else if (topLevel && tokens.peek(0).is("define")) {
        TemplateToken keyword = tokens.next();
        String name = pipelines.quotedName();
        close();
        define(keyword, name);
      } else {
        nodes.add(pipelines.deeper(this::action));
      }
    }
    return nodes;
  }

  private Node action() {
    TemplateToken first = tokens.peek(0);
    return switch (first.kind() == Kind.WORD ? first.text() : "") {
      case "if", "with", "range" -> pipelines.inScope(() -> control(tokens.next()));
      case "template", "block" -> include(tokens.next());
      case "break", "continue" -> jump(tokens.next());
      case "define" -> throw tokens.error(first.at(), "define cannot be inside another action");
      default -> new Syntax.Action(first.at(), closedPipeline(1));
    };
  }

  private Node control(TemplateToken keyword) {
    boolean loop = keyword.is("range");
    Pipeline pipeline = closedPipeline(loop ? 2 : 1);
    boolean wasInLoop = inLoop;
    inLoop |= loop;
    List<Node> body = nodes(false);
    inLoop = wasInLoop;
    List<Node> otherwise = otherwise(keyword);
    return loop
        ? new Syntax.Range(keyword.at(), pipeline, body, otherwise)
        : new Syntax.Branch(keyword.at(), keyword.is("with"), pipeline, body, otherwise);
  }

  /** Reads the rest of a control, through its {@code end}. */
  private List<Node> otherwise(TemplateToken keyword) {
    List<Node> otherwise = List.of();
    if (isAt("else")) {
      tokens.next();
      tokens.next();
      if (!keyword.is("range") && tokens.peek(0).is(keyword.text())) {
        return List.of(pipelines.deeper(this::action));
      }
      close();
      otherwise = nodes(false);
    }
    end(keyword);
    return otherwise;
  }

  private Node include(TemplateToken keyword) {
    String name = pipelines.quotedName();
    Syntax.Term dot =
        keyword.is("template") && tokens.peek(0).kind() == Kind.CLOSE
            ? new Syntax.Literal(GoValues.NIL)
            : pipelines.pipeline(1);
    close();
    if (keyword.is("block")) {
      define(keyword, name);
    }
    return new Syntax.Include(keyword.at(), name, dot);
  }

  private void define(TemplateToken keyword, String name) {
    boolean wasInLoop = inLoop;
    inLoop = false;
    List<Node> body = pipelines.inNewTemplate(() -> nodes(false));
    inLoop = wasInLoop;
    end(keyword);
    if (isBlank(definitions.getOrDefault(name, List.of()))) {
      definitions.put(name, body);
    } else if (!isBlank(body)) {
      throw tokens.error(keyword.at(), Names.quoted(name) + " is defined twice");
    }
  }

  private Node jump(TemplateToken keyword) {
    if (!inLoop) {
      throw tokens.error(keyword.at(), keyword.text() + " is outside any range");
    }
    close();
    return new Syntax.Jump(
        keyword.at(), keyword.is("break") ? Syntax.Flow.BREAK : Syntax.Flow.CONTINUE);
  }

  private Pipeline closedPipeline(int mostVariables) {
    Pipeline pipeline = pipelines.pipeline(mostVariables);
    close();
    return pipeline;
  }

  private void end(TemplateToken keyword) {
    if (!isAt("end")) {
      throw tokens.error(keyword.at(), "this %s has no end".formatted(keyword.text()));
    }
    tokens.next();
    tokens.next();
    close();
  }

  private void close() {
    TemplateToken token = tokens.next();
    if (token.kind() != Kind.CLOSE) {
      throw tokens.unexpected(token, "the end of the action");
    }
  }

  private boolean isAt(String keyword) {
    return tokens.peek(0).kind() == Kind.OPEN && tokens.peek(1).is(keyword);
  }

  private static boolean isBlank(List<Node> body) {
    return body.stream()
        .allMatch(node -> node instanceof Syntax.Text text && text.text().isBlank());
  }
}
