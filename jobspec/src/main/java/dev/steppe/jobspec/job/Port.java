package dev.steppe.jobspec.job;

/** A port reserved on the node. */
public record Port(
    @Field(
            label = true,
            identity = true,
            required = true,
            doc = "Names the port, as in `NOMAD_PORT_label`.")
        String label,
    @Field(
            hcl = "static",
            json = "Value",
            min = 0,
            max = 65535,
            doc = "A fixed port number; the scheduler picks one unless set.")
        int staticPort,
    @Field(min = -1, max = 65535, doc = "The port inside the task's network that it maps to.")
        int to,
    @Field(implied = "default", doc = "Which of the node's networks to use.") String hostNetwork,
    @Field(supported = false, doc = "Lets several allocations share a static port.")
        boolean ignoreCollision) {

  /** Whether the job fixes the port's number. */
  public boolean isStatic() {
    return staticPort > 0;
  }
}
