package dev.steppe.cli.setup;

import dev.steppe.agent.vault.VaultClient;
import java.io.IOException;
import java.net.URI;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.ObjectWriter;
import tools.jackson.databind.json.JsonMapper;

/**
 * The auth method, policy and role with which Vault trusts tasks' identities.
 *
 * @param keysAuthority the PEM text that vouches for the keys' address, or empty text
 */
public record VaultSetup(String authPath, URI keys, String keysAuthority) {
  public static final String KEYS_PATH = "/.well-known/jwks.json";

  /** The name that Nomad's own set-up gives it, so that job files which name it carry over. */
  private static final String ROLE = "nomad-workloads";

  /** As Vault's API takes each part. */
  String describe() {
    ObjectWriter json = JsonMapper.shared().writerWithDefaultPrettyPrinter();
    return """
    Auth method "%s", of type jwt:
    %s

    Policy "%s", where ACCESSOR is that of the auth method:
    %s
    Role "%s":
    %s
    """
        .formatted(
            authPath,
            json.writeValueAsString(config()),
            policyName(),
            policy("ACCESSOR"),
            ROLE,
            json.writeValueAsString(role()));
  }

  /**
   * Makes the parts that are missing, and says what it did with each. A policy or role that exists
   * is someone's work, and stays.
   *
   * @param repoint whether an auth method that trusts other keys is made to trust these instead
   */
  public List<String> apply(VaultClient vault, String token, boolean repoint)
      throws IOException, InterruptedException {
    var admin = new Admin(vault, token);
    List<String> done = new ArrayList<>();
    String mount = "sys/auth/" + authPath;
    if (admin.read("sys/auth").path(authPath + "/").isMissingNode()) {
      admin.write(mount, Map.of("type", "jwt"));
    }
    String config = "auth/%s/config".formatted(authPath);
    JsonNode present = admin.read(config);
    boolean ours = present.path("jwks_url").asString("").equals(keys.toString());
    if (!ours && !present.isEmpty() && !repoint) {
      throw new IOException(
          "The auth method \"%s\" trusts other keys, and whatever uses them would be locked out. Choose another with -auth-path, and give the nodes that as steppe.vault.auth-path."
              .formatted(authPath));
    }
    done.add(admin.ensure("auth method", authPath, config, ours, config()));
    String policy = "sys/policies/acl/" + policyName();
    String accessor = admin.read("sys/auth").path(authPath + "/").path("accessor").asString();
    done.add(
        admin.ensure(
            "policy",
            policyName(),
            policy,
            !admin.read(policy).isEmpty(),
            Map.of("policy", policy(accessor))));
    String role = "auth/%s/role/%s".formatted(authPath, ROLE);
    done.add(admin.ensure("role", ROLE, role, !admin.read(role).isEmpty(), role()));
    return done;
  }

  /** Mounts the engine that the policy is about, unless something is there. */
  public static void mountSecrets(VaultClient vault, String token)
      throws IOException, InterruptedException {
    var admin = new Admin(vault, token);
    if (admin.read("sys/mounts").path("secret/").isMissingNode()) {
      admin.write("sys/mounts/secret", Map.of("type", "kv", "options", Map.of("version", "2")));
    }
  }

  private Map<String, Object> config() {
    Map<String, Object> config =
        new TreeMap<>(
            Map.of(
                "jwks_url",
                keys.toString(),
                "jwt_supported_algs",
                List.of("RS256"),
                "default_role",
                ROLE));
    if (!keysAuthority.isEmpty()) {
      config.put("jwks_ca_pem", keysAuthority);
    }
    return config;
  }

  private String policyName() {
    return authPath + "-workloads";
  }

  private static String policy(String accessor) {
    return """
    path "secret/data/%1$s" {
      capabilities = ["read"]
    }
    path "secret/data/%1$s/*" {
      capabilities = ["read"]
    }
    path "secret/metadata/%1$s/*" {
      capabilities = ["list"]
    }
    """
        .formatted(
            "{{identity.entity.aliases.%1$s.metadata.nomad_namespace}}/{{identity.entity.aliases.%1$s.metadata.nomad_job_id}}"
                .formatted(accessor));
  }

  private Map<String, Object> role() {
    return new TreeMap<>(
        Map.of(
            "role_type", "jwt",
            "bound_audiences", List.of("vault.io"),
            // By the job's ID alone, two namespaces' jobs would share an entity, and so each
            // other's paths.
            "user_claim", "steppe_job",
            "claim_mappings",
                new TreeMap<>(
                    Map.of("nomad_namespace", "nomad_namespace", "nomad_job_id", "nomad_job_id")),
            "token_type", "service",
            "token_period", "30m",
            "token_policies", List.of(policyName())));
  }

  private record Admin(VaultClient vault, String token) {
    /** Empty if there is nothing at the path. */
    JsonNode read(String path) throws IOException, InterruptedException {
      VaultClient.Answer answer = vault.read(token, path, Map.of());
      return (answer.status() == 404 ? answer : checked(path, answer)).body().path("data");
    }

    void write(String path, Map<String, ?> body) throws IOException, InterruptedException {
      VaultClient.Answer _ = checked(path, vault.write(token, path, body));
    }

    String ensure(String kind, String name, String path, boolean exists, Map<String, ?> body)
        throws IOException, InterruptedException {
      if (!exists) {
        write(path, body);
      }
      return (exists ? "The %s \"%s\" exists, and is left as it is." : "Made the %s \"%s\".")
          .formatted(kind, name);
    }

    private static VaultClient.Answer checked(String path, VaultClient.Answer answer)
        throws IOException {
      if (!answer.succeeded()) {
        throw new IOException(
            "Vault answers %s with status %d: %s"
                .formatted(path, answer.status(), answer.errors()));
      }
      return answer;
    }
  }
}
