package dev.steppe.core.filter;

import java.util.Map;

/** An object with fixed fields. Naming one that it lacks is an error, unlike a key of a map. */
public record FixedFields(Map<String, ?> fields) {}
