package dev.steppe.jobspec.hcl.eval;

import dev.steppe.jobspec.hcl.syntax.Expr;
import dev.steppe.jobspec.hcl.value.Type;
import dev.steppe.jobspec.hcl.value.Value;
import java.util.List;
import java.util.SortedMap;
import java.util.TreeMap;

/** Reads an expression such as {@code list(string)} as a type. */
final class TypeExpressions {
  private static final String FORMS =
      "A type is string, number, bool, any, list(TYPE), set(TYPE), map(TYPE), tuple([TYPE]) or object({ name = TYPE }).";

  private final EvaluationContext session;

  TypeExpressions(EvaluationContext session) {
    this.session = session;
  }

  Type read(Expr expression) {
    session.budget.spend(1);
    return switch (expression) {
      case Expr.Invalid _ -> throw new FailedException();
      case Expr.Reference keyword when keyword.steps().isEmpty() ->
          switch (keyword.name()) {
            case "string" -> Type.Simple.STRING;
            case "number" -> Type.Simple.NUMBER;
            case "bool" -> Type.Simple.BOOL;
            case "any" -> Type.Simple.ANY;
            default -> throw invalid(FORMS, expression);
          };
      case Expr.Call call when call.arguments().size() == 1 && !call.expands() -> constructor(call);
      case Expr.Literal(Value.Str(String name), _)
          when List.of("string", "number", "bool", "list", "map").contains(name) ->
          throw invalid(
              "HCL1 put a type in quotes. In HCL2, write type = "
                  + name
                  + (name.equals("list") || name.equals("map") ? "(string)" : ""),
              expression);
      default -> throw invalid(FORMS, expression);
    };
  }

  private Type constructor(Expr.Call call) {
    Expr argument = call.arguments().getFirst();
    return switch (call.name()) {
      case "list" -> new Type.ListOf(read(argument));
      case "set" -> new Type.SetOf(read(argument));
      case "map" -> new Type.MapOf(read(argument));
      case String name when name.equals("tuple") && argument instanceof Expr.Tuple tuple ->
          new Type.TupleOf(tuple.items().stream().map(this::read).toList());
      case String name when name.equals("object") && argument instanceof Expr.Fields object ->
          object(object);
      default -> throw invalid(FORMS, call);
    };
  }

  private Type object(Expr.Fields object) {
    SortedMap<String, Type> attributes = new TreeMap<>();
    for (Expr.Field field : object.fields()) {
      if (!(field.key() instanceof Expr.Literal(Value.Str(String name), _))) {
        throw invalid("The attributes of an object type are plain names.", field.key());
      }
      session.budget.spendText(name.length());
      attributes.put(name, read(field.value()));
    }
    return new Type.ObjectOf(attributes);
  }

  private FailedException invalid(String detail, Expr expression) {
    return session.fail("Invalid type specification", detail, expression.range());
  }
}
