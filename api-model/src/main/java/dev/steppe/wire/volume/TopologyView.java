package dev.steppe.wire.volume;

import dev.steppe.wire.json.Wire;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** A part of the cluster, such as a zone, in a plugin's own words. */
@Wire
public record TopologyView(@Nullable Map<String, String> segments) {}
