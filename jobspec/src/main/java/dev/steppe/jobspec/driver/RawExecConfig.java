package dev.steppe.jobspec.driver;

import dev.steppe.jobspec.job.Copy;
import dev.steppe.jobspec.job.Field;
import java.util.List;
import java.util.Map;

/** The {@code config} of a {@code raw_exec} task. */
public record RawExecConfig(
    @Field(required = true, doc = "The program to run.") String command,
    @Field(ordered = true, doc = "Its arguments.") List<String> args,
    @Field(doc = "The absolute path of the folder to start in; the task's folder unless set.")
        String workDir,
    @Field(
            min = 0,
            max = 1000,
            supported = false,
            doc = "How readily the kernel kills the task when memory runs out.")
        int oomScoreAdj,
    @Field(hcl = "cgroup_v2_override", supported = false, doc = "A cgroup to run in.")
        String cgroupV2Override,
    @Field(hcl = "cgroup_v1_override", supported = false, doc = "Cgroups to run in, by controller.")
        Map<String, String> cgroupV1Override,
    @Field(supported = false, doc = "Variables of the node to hide from the task.")
        List<String> deniedEnvvars) {

  public RawExecConfig {
    args = List.copyOf(args);
    cgroupV1Override = Copy.ordered(cgroupV1Override);
    deniedEnvvars = List.copyOf(deniedEnvvars);
  }
}
