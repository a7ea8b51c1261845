package dev.steppe.wire.acl;

import com.fasterxml.jackson.annotation.JsonProperty;
import dev.steppe.wire.json.Wire;
import java.time.Instant;

/** A way to sign in, without its client secret. */
@Wire
public record AuthMethodView(
    String name,
    String type,
    String tokenLocality,
    String tokenNameFormat,
    String maxTokenTtl,
    @JsonProperty("Default") boolean preferred,
    AuthMethodConfig config,
    Instant createTime,
    Instant modifyTime,
    long createIndex,
    long modifyIndex) {

  /** What anyone may know of it. */
  @Wire
  public record AuthMethodStub(
      String name,
      String type,
      @JsonProperty("Default") boolean preferred,
      long createIndex,
      long modifyIndex) {}
}
