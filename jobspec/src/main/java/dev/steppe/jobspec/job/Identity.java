package dev.steppe.jobspec.job;

import java.time.Duration;
import java.util.List;

/** A workload identity: a signed token that says which task holds it. */
public record Identity(
    @Field(
            identity = true,
            sameAsUnset = "default",
            doc = "Names the identity; the default one has no name.")
        String name,
    @Field(hcl = "aud", doc = "Who the token is for.") List<String> audience,
    @Field(doc = "Puts the token in the environment.") boolean env,
    @Field(doc = "Puts the token in the secrets folder.") boolean file,
    @Field(doc = "Another path for that file.") String filepath,
    @Field(json = "TTL", doc = "How long a token lasts.") Duration ttl,
    @Field(
            oneOf = {"restart", "signal", "noop"},
            doc = "What happens when the token changes.")
        String changeMode,
    @Field(doc = "The signal for `change_mode = \"signal\"`.") String changeSignal,
    @Field(doc = "The service that the identity is for.") String serviceName) {

  public Identity {
    audience = List.copyOf(audience);
  }

  /** Whether this is the identity that every task has, and not a further one. */
  public boolean isDefault() {
    return name.isEmpty() || name.equals("default");
  }
}
