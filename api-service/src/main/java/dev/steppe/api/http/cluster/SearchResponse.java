package dev.steppe.api.http.cluster;

import dev.steppe.api.http.json.Wire;
import java.util.List;
import java.util.Map;

/** The IDs found for each kind of thing, and whether there were more. */
@Wire
public record SearchResponse(Map<String, List<String>> matches, Map<String, Boolean> truncations) {}
