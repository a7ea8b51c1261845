package dev.steppe.jobspec.hcl;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThatNoException;

import dev.steppe.jobspec.hcl.function.Functions;
import java.util.List;
import java.util.Random;
import java.util.stream.Stream;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

/** A byte-level fuzzer rarely makes a well-formed call, so this makes them, with awkward values. */
class AnyArgumentsTest {
  private static final int CALLS = Integer.getInteger("calls", 300);

  private static final List<String> AWKWARD =
      """
      null; true; 0; 1; 2; -1; 4; 33; 0.5; -1e300; 1e-300; 2147483648; -2147483648; -9223372036854775808; \
      ""; " "; "a"; "1"; "é😀\\n"; "\\u0301"; "%"; "%v%v"; "%-5.2s"; "%#010.3x"; "%+.0e"; "%.0g"; "%[2]q"; \
      "("; "[a"; "{a,"; "**/*"; "../.."; "~"; "\\\\"; "$1$${"; "(a)|(b)"; "'"; "\\"a"; "a,b\\n1,\\"\\""; \
      "[1e999]"; "? [a]\\n: *b"; "<<: 1"; "\\"\\\\UFFFFFFFF\\""; "0.0.0.0/0"; "10.0.0.1/32"; "::/128"; ":::/1"; \
      "9999-12-31T23:59:59+18:00"; "0000-01-01T00:00:00Z"; "-2000000h"; "dns"; \
      "-----BEGIN RSA PRIVATE KEY-----\\nMAkCAQACAAIAAgA="; \
      []; [null]; [[]]; [1, "a"]; [1, true]; [[1], ["a", null]]; [{}, { a = 1 }]; {}; { a = null }; \
      { a = [1], b = {} }; range(3); setunion([null, "a"]); convert({ a = 1 }, map(string)); convert({}, map(bool))\
      """
          .transform(all -> List.of(all.split("; ", -1)));

  static Stream<String> functions() {
    return Functions.names().stream().sorted();
  }

  @ParameterizedTest
  @MethodSource("functions")
  void givesAValueOrAnErrorButNeverThrows(String function) {
    var random = new Random(function.hashCode());
    for (int i = 0; i < (function.equals("bcrypt") ? 10 : CALLS); i++) {
      String call =
          random
              .ints(1 + random.nextInt(3), 0, AWKWARD.size())
              .mapToObj(AWKWARD::get)
              .collect(joining(", ", "x = " + function + "(", ")"));

      assertThatNoException()
          .as(call)
          .isThrownBy(() -> HclFuzzer.fuzzerTestOneInput(call.getBytes(UTF_8)));
    }
  }
}
