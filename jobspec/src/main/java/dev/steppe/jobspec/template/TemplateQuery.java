package dev.steppe.jobspec.template;

import dev.steppe.jobspec.job.Secret;
import java.util.Map;

/**
 * Something that a template reads from outside.
 *
 * @param name the key, prefix, path, service or node; empty where the kind has none
 * @param parameters Consul's {@code dc}, {@code tag} and {@code near}, Nomad's {@code choose}, or
 *     what is sent to Vault
 */
public record TemplateQuery(Kind kind, String name, Map<String, String> parameters) {

  /**
   * Each is answered with the JSON of Consul's, Nomad's or Vault's route, and null for "not found".
   */
  public enum Kind {
    KEY,
    KEYS,
    SERVICE,
    CONNECT,
    SERVICES,
    NODE,
    NODES,
    DATACENTERS,
    CONSUL_AGENT,
    VARIABLE,
    VARIABLES,
    NOMAD_SERVICE,
    NOMAD_SERVICES,
    SECRET,
    SECRET_WRITE,
    SECRETS,
    /** No template asks for it, but a {@code vault} block does. Answered with the token. */
    VAULT_TOKEN,
    /** Likewise for an {@code identity} block, by its name. */
    IDENTITY,
    /** Answered with the file's content, through {@link Bytes#toText}. */
    FILE,
    /** Answered with a list of objects, each with a Name and an Address, best first. */
    INTERFACES
  }

  public TemplateQuery {
    parameters = Map.copyOf(parameters);
  }

  public static TemplateQuery of(Kind kind, String name) {
    return new TemplateQuery(kind, name, Map.of());
  }

  /** What a {@code secret} block reads, given its path without references. */
  public static TemplateQuery of(Secret secret, String path) {
    return of(
        secret.provider().equals("vault") ? Kind.SECRET : Kind.VARIABLE, withoutOuterSlashes(path));
  }

  public static String withoutOuterSlashes(String path) {
    return path.replaceAll("^/++|(?<!/)/++$", "");
  }
}
