package dev.steppe.wire.acl;

import com.fasterxml.jackson.annotation.JsonProperty;
import dev.steppe.wire.json.Wire;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** A policy. {@code Rules} is its text, in HCL or JSON. */
@Wire
public record PolicyView(
    String name,
    String description,
    String rules,
    @JsonProperty("JobACL") @Nullable Map<String, String> jobAcl,
    long createIndex,
    long modifyIndex) {}
