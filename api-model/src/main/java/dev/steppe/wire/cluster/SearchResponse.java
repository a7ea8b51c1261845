package dev.steppe.wire.cluster;

import dev.steppe.wire.json.Wire;
import java.util.List;
import java.util.Map;

/** The IDs found for each kind of thing, and whether there were more. */
@Wire
public record SearchResponse(Map<String, List<String>> matches, Map<String, Boolean> truncations) {}
