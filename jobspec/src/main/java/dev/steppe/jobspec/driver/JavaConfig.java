package dev.steppe.jobspec.driver;

import dev.steppe.jobspec.job.Field;
import java.util.List;

/** The {@code config} of a {@code java} task. */
public record JavaConfig(
    @Field(doc = "The jar to run, from the folder to start in.") String jarPath,
    @Field(hcl = "class", doc = "The class to run, instead of the one that the jar names.")
        String mainClass,
    @Field(doc = "Where to look for that class, separated by colons.") String classPath,
    @Field(ordered = true, doc = "Options of the JVM.") List<String> jvmOptions,
    @Field(ordered = true, doc = "The program's arguments.") List<String> args,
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

  public JavaConfig {
    jvmOptions = List.copyOf(jvmOptions);
    args = List.copyOf(args);
    capAdd = List.copyOf(capAdd);
    capDrop = List.copyOf(capDrop);
  }
}
