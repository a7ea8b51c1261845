package dev.steppe.jobspec.template;

import java.security.GeneralSecurityException;
import java.security.MessageDigest;
import java.util.Base64;
import java.util.HexFormat;
import java.util.List;
import java.util.function.BiFunction;
import javax.crypto.Mac;
import javax.crypto.spec.SecretKeySpec;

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
        Builtin.onText("sha256Hex", text -> digest("SHA-256", text)),
        Builtin.onText("md5sum", text -> digest("MD5", text)),
        Builtin.of("hmacSHA256Hex", 2, call -> hmac(call.text(0), call.text(1))));
  }

  static String decode(Base64.Decoder decoder, String text) {
    try {
      return Bytes.toText(decoder.decode(text.replace("\n", "").replace("\r", "")));
    } catch (IllegalArgumentException _) {
      throw new Fault("the text is not base64");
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

  private static String digest(String algorithm, String text) {
    try {
      return HexFormat.of().formatHex(MessageDigest.getInstance(algorithm).digest(Bytes.of(text)));
    } catch (GeneralSecurityException _) {
      throw new Fault("this Java has no " + algorithm);
    }
  }

  private static String hmac(String message, String key) {
    try {
      Mac mac = Mac.getInstance("HmacSHA256");
      // Keys are padded with zeros, so one zero is the same as the empty key that Java refuses.
      mac.init(new SecretKeySpec(key.isEmpty() ? new byte[1] : Bytes.of(key), mac.getAlgorithm()));
      return HexFormat.of().formatHex(mac.doFinal(Bytes.of(message)));
    } catch (GeneralSecurityException _) {
      throw new Fault("this Java has no HMAC-SHA256");
    }
  }
}
