package dev.steppe.wire.job;

import dev.steppe.wire.json.Wire;
import java.util.List;

/** A command that may be run inside one of a job's tasks. */
@Wire
public record ActionView(
    String name, String taskGroupName, String taskName, String command, List<String> args) {}
