package dev.steppe.jobspec.render;

import dev.steppe.jobspec.hcl.HclWriter;
import dev.steppe.jobspec.hcl.value.Value;
import dev.steppe.jobspec.job.Limits;
import dev.steppe.jobspec.schema.Coercion;
import java.math.BigDecimal;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** The inside of an HCL block, laid out as {@code nomad fmt} would: arguments first, aligned. */
final class HclBody {
  private static final int STEP = 2;

  /** An escaped reference that is filled in at run time. HCL leaves it alone even unescaped. */
  private static final Pattern RUN_TIME_REFERENCE =
      Pattern.compile(
          "(?<!\\$)\\$(\\$\\{(?:NOMAD_\\w++|(?:attr|node|meta)(?:\\.[A-Za-z_][\\w-]*+){1,8})\\})");

  private record Nested(String header, HclBody body) {}

  private final Map<String, Value> arguments = new LinkedHashMap<>();
  private final List<Nested> blocks = new ArrayList<>();

  boolean isEmpty() {
    return arguments.isEmpty() && blocks.isEmpty();
  }

  void argument(String name, Object plain) {
    arguments.put(name, value(plain));
  }

  void block(String type, @Nullable String label, HclBody body) {
    blocks.add(new Nested(label == null ? type : type + " " + HclWriter.string(label), body));
  }

  /** A map as a block, or as an argument if it has keys that only quotes can hold. */
  void map(String name, Map<?, ?> entries) {
    if (fitsBlock(entries)) {
      block(name, null, of(entries));
    } else {
      argument(name, entries);
    }
  }

  void write(StringBuilder out, int indent) {
    int width = arguments.keySet().stream().mapToInt(String::length).max().orElse(0);
    arguments.forEach((name, value) ->
        out.repeat(' ', indent)
            .append(name)
            .repeat(' ', width - name.length())
            .append(" = ")
            .append(RUN_TIME_REFERENCE.matcher(HclWriter.value(value, indent)).replaceAll("$1"))
            .append('\n'));
    boolean first = arguments.isEmpty();
    for (Nested nested : blocks) {
      out.append(first ? "" : "\n").repeat(' ', indent).append(nested.header());
      first = false;
      if (nested.body().isEmpty()) {
        out.append(" {}\n");
      } else {
        nested.body().write(out.append(" {\n"), indent + STEP);
        out.repeat(' ', indent).append("}\n");
      }
    }
  }

  private static HclBody of(Map<?, ?> entries) {
    var body = new HclBody();
    entries.forEach((key, value) -> {
      String name = String.valueOf(key);
      if (value instanceof List<?> items
          && !items.isEmpty()
          && !name.equals("dynamic")
          && items.stream().allMatch(item -> item instanceof Map<?, ?> map && fitsBlock(map))) {
        items.forEach(item -> body.block(name, null, of((Map<?, ?>) item)));
      } else {
        body.argument(name, value);
      }
    });
    return body;
  }

  // One very long name would pad every other line to its width.
  private static boolean fitsBlock(Map<?, ?> entries) {
    return entries.keySet().stream()
        .map(String::valueOf)
        .allMatch(name -> name.length() <= Limits.NAME_LENGTH && HclWriter.isIdentifier(name));
  }

  private static Value value(Object plain) {
    return switch (plain) {
      case Boolean bool -> Value.of(bool);
      case Number number -> Value.of(new BigDecimal(number.toString()));
      case List<?> items -> Value.tuple(items.stream().map(HclBody::value).toList());
      case Map<?, ?> entries -> {
        var fields = new HashMap<String, Value>();
        entries.forEach((key, entry) -> fields.put(String.valueOf(key), value(entry)));
        yield Value.object(fields);
      }
      default -> Value.of(Coercion.spell(plain));
    };
  }
}
