package dev.steppe.agent.template;

import dev.steppe.agent.vault.VaultSession;
import dev.steppe.jobspec.template.TemplateQuery;
import java.io.IOException;
import java.time.Duration;
import tools.jackson.databind.node.StringNode;

/**
 * A task's token, or a secret that is read with it. Polling costs nothing, since the session knows
 * what is due.
 */
record VaultDependency(VaultSession.Access vault, TemplateQuery query) implements Dependency {
  @Override
  public Reply read(long index) throws IOException, InterruptedException {
    if (query.kind() == TemplateQuery.Kind.VAULT_TOKEN) {
      // With no deadline: many tasks never use the token itself, and its leases have their own.
      return new Reply(StringNode.valueOf(vault.token()), 0);
    }
    VaultSession.Value value = vault.secret(query);
    return new Reply(value.answer(), 0, value.replacedEnds());
  }

  @Override
  public Duration pollInterval() {
    return Duration.ofSeconds(1);
  }
}
