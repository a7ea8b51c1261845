package dev.steppe.jobspec.job;

/** A path that is open to callers outside the mesh. */
public record ExposePath(
    @Field(identity = true, doc = "The HTTP or gRPC path.") String path,
    @Field(doc = "`http` or `http2`.") String protocol,
    @Field(min = 0, max = 65535, doc = "The port on which the task serves it.") int localPathPort,
    @Field(doc = "The label of the port on which the proxy offers it.") String listenerPort) {}
