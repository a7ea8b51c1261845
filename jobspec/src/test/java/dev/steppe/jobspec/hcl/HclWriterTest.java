package dev.steppe.jobspec.hcl;

import static org.assertj.core.api.Assertions.assertThat;

import dev.steppe.jobspec.hcl.value.Value;
import java.math.BigDecimal;
import net.jqwik.api.Arbitraries;
import net.jqwik.api.Arbitrary;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import net.jqwik.api.Provide;
import org.junit.jupiter.api.Test;

class HclWriterTest {
  @Test
  void writesTidily() {
    Value value =
        Evaluate.value(
            "{ args = [\"$${x}\", 1.50], \"a.b\" = {}, script = \"if a\\n  b\\n\", z = [{ for_ = null }] }");

    assertThat(HclWriter.value(value, 0))
        .isEqualTo(
            """
            {
              "a.b"  = {}
              args   = ["$${x}", 1.5]
              script = <<-EOF
                if a
                  b
              EOF
              z      = [
                {
                  for_ = null
                },
              ]
            }\
            """);
  }

  @Property(tries = 2000, seed = "3")
  void whatIsWrittenReadsBackTheSame(@ForAll("values") Value value) {
    assertThat(Evaluate.value(HclWriter.value(value, 2))).isEqualTo(value);
  }

  @Provide
  Arbitrary<Value> values() {
    Arbitrary<String> texts =
        Arbitraries.of(
                "$", "%", "{", "}", "${", "%{", "~", "\"", "\\", "\n", "\n", "\r", "\t", " ", "  ",
                "EOF", "for", "null", "a", "é", "😀", "\0", "\u3000", "#")
            .list()
            .ofMaxSize(8)
            .map(parts -> String.join("", parts));
    Arbitrary<Value> simple =
        Arbitraries.oneOf(
            texts.map(Value::of),
            texts.map(text -> Value.of(text + "\n")),
            Arbitraries.longs().map(number -> Value.of(BigDecimal.valueOf(number, 3))),
            Arbitraries.of(Value.nothing(), Value.of(true)));
    return Arbitraries.recursive(
        () -> simple,
        inner ->
            Arbitraries.oneOf(
                inner.list().ofMaxSize(3).map(Value::tuple),
                Arbitraries.maps(texts, inner).ofMaxSize(3).map(Value::object)),
        0,
        3);
  }
}
