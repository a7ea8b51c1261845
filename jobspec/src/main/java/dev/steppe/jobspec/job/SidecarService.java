package dev.steppe.jobspec.job;

import static dev.steppe.jobspec.job.Effect.HEALTH_GATED;
import static dev.steppe.jobspec.job.Effect.IN_PLACE;
import static dev.steppe.jobspec.job.Field.Secret.BY_NAME;

import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** The registration of a service's Connect proxy. */
public record SidecarService(
    @Field(doc = "The label of the proxy's port.") String port,
    @Field(effect = IN_PLACE, doc = "The proxy's tags; the service's unless set.")
        List<String> tags,
    @Field(secret = BY_NAME, effect = IN_PLACE, doc = "The proxy's metadata.")
        Map<String, String> meta,
    @Field(
            json = "DisableDefaultTCPCheck",
            effect = HEALTH_GATED,
            doc = "Leaves out the check on the proxy's port.")
        boolean disableDefaultTcpCheck,
    @Field(doc = "The proxy's settings.") @Nullable Proxy proxy) {

  public SidecarService {
    tags = List.copyOf(tags);
    meta = Copy.ordered(meta);
  }
}
