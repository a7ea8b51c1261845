package dev.steppe.wire.protocol;

import dev.steppe.jobspec.job.Vault;
import dev.steppe.jobspec.template.TemplateQuery;
import java.util.List;

/**
 * What a plan asks a node to try, since only nodes reach Consul's keys and Vault.
 *
 * @param expiredIdentity signed by the servers and good for nothing, which shows whether Vault
 *     trusts them
 */
public record Rehearsal(List<TemplateQuery> keys, List<Vault> logins, String expiredIdentity) {
  /** On the node's listener. */
  public static final String ROUTE = "/v1/client/rehearsal";

  public Rehearsal {
    keys = List.copyOf(keys);
    logins = List.copyOf(logins);
  }

  /** For each key and login in turn, what stands in its way, or empty text. */
  public record Obstacles(List<String> keys, List<String> logins) {}
}
