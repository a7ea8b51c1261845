package dev.steppe.jobspec.read;

import dev.steppe.jobspec.hcl.source.DiagnosticsException;
import dev.steppe.jobspec.hcl.source.Range;
import dev.steppe.jobspec.hcl.source.Source;
import dev.steppe.jobspec.text.JsonErrors;
import tools.jackson.core.JacksonException;
import tools.jackson.core.StreamReadConstraints;
import tools.jackson.core.StreamReadFeature;
import tools.jackson.core.TokenStreamLocation;
import tools.jackson.core.exc.StreamConstraintsException;
import tools.jackson.core.json.JsonFactory;
import tools.jackson.databind.DeserializationFeature;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.json.JsonMapper;

/** JSON as text, read strictly. */
final class JsonText {
  private static final int DEPTH = 100;

  private static final JsonMapper MAPPER =
      JsonMapper.builder(
              JsonFactory.builder()
                  .streamReadConstraints(
                      StreamReadConstraints.builder().maxNestingDepth(DEPTH).build())
                  .build())
          .enable(StreamReadFeature.STRICT_DUPLICATE_DETECTION)
          .enable(DeserializationFeature.USE_BIG_DECIMAL_FOR_FLOATS)
          .enable(DeserializationFeature.FAIL_ON_TRAILING_TOKENS)
          .build();

  private JsonText() {}

  static JsonNode parse(Source source) {
    try {
      return MAPPER.readTree(source.text());
    } catch (StreamConstraintsException e) {
      throw new DiagnosticsException(
          "Job too large",
          "JSON may be nested "
              + DEPTH
              + " levels deep, and its names and numbers must be of ordinary length.",
          source.start());
    } catch (JacksonException e) {
      TokenStreamLocation where = e.getLocation();
      int at = where == null ? 0 : Math.clamp(where.getCharOffset(), 0, source.text().length());
      throw new DiagnosticsException(
          "Invalid JSON", JsonErrors.describe(e) + ".", new Range(source, at, at));
    }
  }

  static String write(JsonNode json) {
    return MAPPER.writeValueAsString(json);
  }
}
