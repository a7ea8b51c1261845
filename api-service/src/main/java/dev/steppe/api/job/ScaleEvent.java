package dev.steppe.api.job;

import java.util.Map;

/** The scale that made a job version, with what its caller said about it. */
public record ScaleEvent(
    String group, int previousCount, int count, String message, Map<String, Object> meta) {}
