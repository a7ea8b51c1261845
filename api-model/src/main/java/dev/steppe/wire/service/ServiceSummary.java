package dev.steppe.wire.service;

import dev.steppe.wire.json.Wire;
import java.util.List;

/**
 * One line about a service of either provider.
 *
 * @param troubled the instances that have an error, or a write that is held back
 */
@Wire
public record ServiceSummary(
    String name, String provider, List<String> jobs, int instances, int passing, int troubled) {}
