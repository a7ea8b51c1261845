package dev.steppe.wire.deployment;

import dev.steppe.wire.json.Wire;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Promotes the canaries of all groups, or of those named. */
@Wire
public record PromoteRequest(boolean all, @Nullable List<String> groups) {}
