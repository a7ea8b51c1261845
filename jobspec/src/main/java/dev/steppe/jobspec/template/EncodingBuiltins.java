package dev.steppe.jobspec.template;

import java.util.Base64;
import java.util.List;
import java.util.function.BiFunction;
import org.apache.commons.codec.digest.DigestUtils;
import org.apache.commons.codec.digest.HmacUtils;

/** JSON, YAML, base64 and digests. */
final class EncodingBuiltins {
  private EncodingBuiltins() {}

  static List<Builtin> all() {
    return List.of(
        json("toJSON", false, true),
        json("toJSONPretty", true, true),
        json("toUnescapedJSON", false, false),
        json("toUnescapedJSONPretty", true, false),
        Builtin.of("toYAML", 1, call -> GoYaml.write(call.get(0), call.budget())),
        parser("parseJSON", GoJson::read),
        parser("parseYAML", GoYaml::read),
        Builtin.onText("base64Encode", text -> Base64.getEncoder().encodeToString(Bytes.of(text))),
        Builtin.onText(
            "base64URLEncode", text -> Base64.getUrlEncoder().encodeToString(Bytes.of(text))),
        Builtin.onText("base64Decode", text -> decode(Base64.getDecoder(), text)),
        Builtin.onText("base64URLDecode", text -> decode(Base64.getUrlDecoder(), text)),
        Builtin.onText("sha256Hex", text -> DigestUtils.sha256Hex(Bytes.of(text))),
        Builtin.onText("md5sum", text -> DigestUtils.md5Hex(Bytes.of(text))),
        Builtin.of("hmacSHA256Hex", 2, call -> hmac(call.text(0), call.text(1))));
  }

  static String decode(Base64.Decoder decoder, String text) {
    try {
      return Bytes.toText(decoder.decode(text.replace("\n", "").replace("\r", "")));
    } catch (IllegalArgumentException _) {
      throw new RenderException("the text is not base64");
    }
  }

  private static Builtin json(String name, boolean pretty, boolean escapesHtml) {
    return Builtin.of(
        name, 1, call -> GoJson.write(call.get(0), pretty, escapesHtml, call.budget()));
  }

  private static Builtin parser(String name, BiFunction<String, RenderBudget, Object> read) {
    return Builtin.of(
        name,
        1,
        call -> {
          call.budget().spend(call.text(0).length());
          return call.text(0).isEmpty() ? Dict.empty() : read.apply(call.text(0), call.budget());
        });
  }

  private static String hmac(String message, String key) {
    // Keys are padded with zeros, so one zero is the same as the empty key that Java refuses.
    return new HmacUtils("HmacSHA256", key.isEmpty() ? new byte[1] : Bytes.of(key))
        .hmacHex(Bytes.of(message));
  }
}
