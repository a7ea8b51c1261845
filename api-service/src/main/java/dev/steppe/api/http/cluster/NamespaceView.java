package dev.steppe.api.http.cluster;

import dev.steppe.api.http.json.Wire;

/** A set of jobs whose IDs are their own. */
@Wire
public record NamespaceView(String name, String description) {}
