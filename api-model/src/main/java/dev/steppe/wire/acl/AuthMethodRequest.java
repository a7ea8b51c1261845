package dev.steppe.wire.acl;

import com.fasterxml.jackson.annotation.JsonProperty;
import dev.steppe.wire.json.Wire;
import org.jspecify.annotations.Nullable;

/** An auth method to make or change. What a change leaves out stays as it is. */
@Wire(skipping = AuthMethodView.class)
public record AuthMethodRequest(
    @Nullable String name,
    @Nullable String type,
    @Nullable String tokenLocality,
    @Nullable String tokenNameFormat,
    @Nullable String maxTokenTtl,
    @JsonProperty("Default") @Nullable Boolean preferred,
    @Nullable AuthMethodConfig config) {}
