package dev.steppe.wire.acl;

import com.fasterxml.jackson.annotation.JsonProperty;
import dev.steppe.wire.json.Wire;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * A policy to make or change.
 *
 * @param jobAcl refused unless it is empty, since tasks have no identity to attach a policy to
 */
@Wire
public record PolicyRequest(
    @Nullable String name,
    @Nullable String description,
    @Nullable String rules,
    @JsonProperty("JobACL") @Nullable Map<String, String> jobAcl) {}
