package dev.steppe.wire.acl;

import dev.steppe.wire.json.Wire;
import java.time.Instant;

/** Says what those who sign in are given. */
@Wire
public record BindingRuleView(
    String id,
    String description,
    String authMethod,
    String selector,
    String bindType,
    String bindName,
    Instant createTime,
    Instant modifyTime,
    long createIndex,
    long modifyIndex) {}
