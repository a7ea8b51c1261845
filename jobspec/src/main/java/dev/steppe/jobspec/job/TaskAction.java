package dev.steppe.jobspec.job;

import java.util.List;

/** A command that operators may run inside a task. */
public record TaskAction(
    @Field(label = true, identity = true, required = true, doc = "Names the action.") String name,
    @Field(required = true, doc = "The program.") String command,
    @Field(ordered = true, doc = "Its arguments.") List<String> args) {

  public TaskAction {
    args = List.copyOf(args);
  }
}
