package dev.steppe.jobspec.template;

import java.util.Map;

/**
 * Something that a template reads from outside.
 *
 * @param name the key, prefix, path, service or node; empty where the kind has none
 * @param parameters Consul's {@code dc}, {@code tag} and {@code near}, or Nomad's {@code choose}
 */
public record TemplateQuery(Kind kind, String name, Map<String, String> parameters) {

  /** Each is answered with the JSON of Consul's or Nomad's route, and null for "not found". */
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
    /** Answered with the file's content, through {@link Bytes#toText}. */
    FILE,
    /** Answered with a list of objects, each with a Name and an Address, best first. */
    INTERFACES
  }

  public TemplateQuery {
    parameters = Map.copyOf(parameters);
  }

  static TemplateQuery of(Kind kind, String name) {
    return new TemplateQuery(kind, name, Map.of());
  }
}
