package dev.steppe.wire.acl;

import dev.steppe.wire.json.Wire;
import org.jspecify.annotations.Nullable;

/** A binding rule to make or change. What a change leaves out stays as it is. */
@Wire(skipping = BindingRuleView.class)
public record BindingRuleRequest(
    @Nullable String id,
    @Nullable String description,
    @Nullable String authMethod,
    @Nullable String selector,
    @Nullable String bindType,
    @Nullable String bindName) {}
