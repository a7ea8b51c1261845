package dev.steppe.jobspec.driver;

import dev.steppe.jobspec.job.Field;
import java.util.List;

/** The {@code config} of an {@code exec} task. */
public record ExecConfig(
    @Field(required = true, doc = "The program to run.") String command,
    @Field(ordered = true, doc = "Its arguments.") List<String> args,
    @Field(doc = "The absolute path of the folder to start in; the task's folder unless set.")
        String workDir,
    @Field(
            oneOf = {"private", "host"},
            supportedValues = {"private"},
            doc = "Whether the task sees the node's processes.")
        String pidMode,
    @Field(
            oneOf = {"private", "host"},
            supportedValues = {"private"},
            doc = "Whether the task shares the node's IPC namespace.")
        String ipcMode,
    @Field(supported = false, doc = "Capabilities to add.") List<String> capAdd,
    @Field(doc = "Capabilities to drop. A task has none in any case.") List<String> capDrop) {

  public ExecConfig {
    args = List.copyOf(args);
    capAdd = List.copyOf(capAdd);
    capDrop = List.copyOf(capDrop);
  }
}
