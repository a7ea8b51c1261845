package dev.steppe.core.service;

import com.fasterxml.jackson.annotation.JsonInclude;
import org.apache.commons.codec.digest.DigestUtils;
import tools.jackson.databind.MapperFeature;
import tools.jackson.databind.SerializationFeature;
import tools.jackson.databind.json.JsonMapper;

/**
 * Short fingerprints of plain values and records. They end up in IDs and in Consul, so they must be
 * the same in every release: keys are sorted, and a record may gain a component without changing
 * the fingerprint of the values that leave it empty.
 */
public final class Digest {
  private static final JsonMapper CANONICAL =
      JsonMapper.builder()
          .enable(MapperFeature.SORT_PROPERTIES_ALPHABETICALLY)
          .disable(MapperFeature.SORT_CREATOR_PROPERTIES_FIRST)
          .enable(SerializationFeature.ORDER_MAP_ENTRIES_BY_KEYS)
          .changeDefaultPropertyInclusion(
              rule -> rule.withValueInclusion(JsonInclude.Include.NON_DEFAULT))
          .build();

  private Digest() {}

  /** The first {@code digits} hexadecimal digits of the SHA-256 of the parts. */
  public static String of(int digits, Object... parts) {
    return DigestUtils.sha256Hex(CANONICAL.writeValueAsBytes(parts)).substring(0, digits);
  }
}
