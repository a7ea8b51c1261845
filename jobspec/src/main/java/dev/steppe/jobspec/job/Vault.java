package dev.steppe.jobspec.job;

import java.util.List;

/** Gives a task a Vault token. */
public record Vault(
    @Field(doc = "The Vault role; the node's or the auth method's unless set.") String role,
    @Field(
            effect = Effect.STORED,
            deprecated =
                "has no effect, as in Nomad since 1.10: the token gets the policies of its role in Vault",
            doc = "No longer used: a token gets the policies of its role.")
        List<String> policies,
    @Field(doc = "The Vault Enterprise namespace.") String namespace,
    @Field(byDefault = "default", doc = "The Vault cluster.") String cluster,
    @Field(byDefault = "true", doc = "Sets `VAULT_TOKEN`.") boolean env,
    @Field(doc = "Does not write the token to the secrets folder.") boolean disableFile,
    @Field(
            byDefault = "restart",
            oneOf = {"restart", "signal", "noop"},
            doc = "What happens when the token changes.")
        String changeMode,
    @Field(byDefault = "SIGHUP", doc = "The signal for `change_mode = \"signal\"`.")
        String changeSignal,
    @Field(doc = "Does not renew the token.") boolean allowTokenExpiration) {

  public Vault {
    policies = List.copyOf(policies);
  }
}
