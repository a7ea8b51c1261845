package dev.steppe.jobspec.job;

import static dev.steppe.jobspec.job.Field.NONE;
import static dev.steppe.jobspec.job.Field.Secret.BY_NAME;

import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** The settings of a Connect proxy. */
public record Proxy(
    @Field(doc = "Where the proxy reaches its service.") String localServiceAddress,
    @Field(min = 0, max = 65535, doc = "The port on which it does.") int localServicePort,
    @Field(doc = "Services that the task reaches through the proxy.") List<Upstream> upstreams,
    @Field(doc = "Paths that are open to callers outside the mesh.") @Nullable Expose expose,
    @Field(supported = false, doc = "Sends all the task's traffic through the proxy.")
        @Nullable TransparentProxy transparentProxy,
    @Field(secret = BY_NAME, doc = "Passed to the proxy as it is.") Map<String, Object> config) {

  public Proxy {
    upstreams = List.copyOf(upstreams);
    config = Copy.ordered(config);
  }

  /** Paths that are open to callers outside the mesh. */
  public record Expose(
      @Field(hcl = "path", jsonAlias = "Path", doc = "One path.") List<ExposePath> paths) {

    public Expose {
      paths = List.copyOf(paths);
    }
  }

  /** The older spelling. */
  record Extras(
      @Field(hcl = NONE, doc = "The old name of `Expose`.") @Nullable Expose exposeConfig) {}
}
