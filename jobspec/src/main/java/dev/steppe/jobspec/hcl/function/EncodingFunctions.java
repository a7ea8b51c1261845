package dev.steppe.jobspec.hcl.function;

import static dev.steppe.jobspec.hcl.function.FunctionDefinition.define;
import static dev.steppe.jobspec.hcl.function.FunctionDefinition.text;
import static java.nio.charset.StandardCharsets.UTF_8;

import dev.steppe.jobspec.hcl.value.EvaluationBudget;
import dev.steppe.jobspec.hcl.value.TextBuilder;
import dev.steppe.jobspec.hcl.value.Value;
import dev.steppe.jobspec.hcl.value.ValueException;
import java.net.URLEncoder;
import java.nio.ByteBuffer;
import java.nio.charset.CharacterCodingException;
import java.util.Base64;
import java.util.List;

/** Functions that write and read other formats. */
final class EncodingFunctions {
  private EncodingFunctions() {}

  static List<FunctionDefinition> all() {
    return List.of(
        text(
            "base64decode", text -> utf8(fromBase64(text), "the decoded bytes are not UTF-8 text")),
        text("base64encode", text -> toBase64(text.getBytes(UTF_8))),
        define("csvdecode", 1, in -> CsvDecoder.decode(in.string(0), in.budget())),
        define("jsondecode", 1, in -> JsonCodec.decode(in.string(0), in.budget())),
        define("jsonencode", 1, in -> Value.of(JsonCodec.encode(in.get(0)))),
        define("urlencode", 1, in -> urlEncode(in.string(0))),
        define("yamldecode", 1, in -> YamlDecoder.decode(in.string(0), in.budget())),
        define("yamlencode", 1, in -> YamlEncoder.encode(in.get(0))));
  }

  static String toBase64(byte[] bytes) {
    EvaluationBudget.checkString(bytes.length / 3L * 4);
    return Base64.getEncoder().encodeToString(bytes);
  }

  static byte[] fromBase64(String text) {
    String joined = text.replace("\n", "").replace("\r", "");
    if (joined.length() % 4 != 0) {
      throw new ValueException("the text is not padded Base64");
    }
    try {
      return Base64.getDecoder().decode(joined);
    } catch (IllegalArgumentException _) {
      throw new ValueException("the text is not Base64");
    }
  }

  static String utf8(byte[] bytes, String otherwise) {
    try {
      return UTF_8.newDecoder().decode(ByteBuffer.wrap(bytes)).toString();
    } catch (CharacterCodingException _) {
      throw new ValueException(otherwise);
    }
  }

  // URLEncoder differs from Nomad over * and ~.
  private static Value urlEncode(String text) {
    return new TextBuilder()
        .add(URLEncoder.encode(text, UTF_8).replace("*", "%2A").replace("%7E", "~"))
        .toValue();
  }
}
