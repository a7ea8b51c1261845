package dev.steppe.wire.acl;

import com.fasterxml.jackson.annotation.JsonProperty;
import dev.steppe.wire.json.Wire;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** A policy to make or change. */
@Wire(skipping = PolicyView.class)
public record PolicyRequest(
    @Nullable String name,
    @Nullable String description,
    @Nullable String rules,
    @JsonProperty("JobACL") @Nullable Map<String, String> jobAcl) {}
