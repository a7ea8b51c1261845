package dev.steppe.agent.vault;

import dev.steppe.agent.storage.Disk;
import dev.steppe.jobspec.job.Identities;
import dev.steppe.jobspec.job.Vault;
import dev.steppe.wire.protocol.Protocol;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Clock;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.UUID;
import org.slf4j.LoggerFactory;
import tools.jackson.databind.JsonNode;

/**
 * One task's token, from its login to its revocation. It is kept on disk, so that it is revoked
 * even after a reboot. The node's own secret lies beside it, and could get another. Not
 * thread-safe.
 */
final class TaskToken {
  private static final int FORMAT = 1;

  /** {@code mayExpire} if it is neither renewed nor replaced while its task runs. */
  record Issued(String secret, String accessor, Term term, boolean mayExpire) {
    Issued with(Term next) {
      return new Issued(secret, accessor, next, mayExpire);
    }

    @Override
    public String toString() {
      return "Issued[" + term + "]";
    }
  }

  /** The last of the tokens is in use. The task may still run with an earlier one. */
  record Saved(
      int format,
      UUID allocation,
      String task,
      String cluster,
      String namespace,
      List<Issued> tokens) {
    Saved with(List<Issued> next) {
      return new Saved(FORMAT, allocation, task, cluster, namespace, next);
    }
  }

  private final VaultCluster cluster;
  private final VaultClient vault;
  private final Path file;
  private final Saved saved;
  private final List<Issued> tokens;
  private final Clock clock;
  private boolean unsaved;

  TaskToken(VaultCluster cluster, Path file, Saved saved, Clock clock) {
    this.cluster = cluster;
    this.vault = cluster.client().within(saved.namespace());
    this.file = file;
    this.saved = saved;
    this.tokens = new ArrayList<>(saved.tokens());
    this.clock = clock;
  }

  static Saved none(UUID allocation, String task, Vault block) {
    return new Saved(FORMAT, allocation, task, block.cluster(), block.namespace(), List.of());
  }

  static Saved read(Path file) throws IOException {
    Saved saved = Protocol.decode(Files.readAllBytes(file), Saved.class);
    if (saved.format() > FORMAT) {
      throw new IOException(file + " was written by a later version of Steppe");
    }
    return saved;
  }

  VaultClient vault() {
    return vault;
  }

  Optional<Issued> current() {
    return tokens.isEmpty() ? Optional.empty() : Optional.of(tokens.getLast());
  }

  /** Logs in if there is no token, or its end is near. */
  Issued get(Vault block, Vaults.Signer signer) throws IOException, InterruptedException {
    Optional<Issued> usable =
        current()
            .filter(token -> token.mayExpire() || !token.term().needsReplacing(clock.instant()));
    if (usable.isPresent()) {
      return usable.get();
    }
    String jwt = signer.sign(Identities.nameFor(block));
    Instant asked = clock.instant();
    VaultClient.Answer answer = cluster.logIn(block, jwt);
    if (!answer.succeeded()) {
      throw new IOException(cluster.whyRefused(answer));
    }
    JsonNode auth = answer.body().path("auth");
    boolean renewable = auth.path("renewable").asBoolean(false) && !block.allowTokenExpiration();
    tokens.removeIf(old -> old.term().ends().isBefore(asked));
    tokens.add(
        new Issued(
            auth.path("client_token").asString(),
            auth.path("accessor").asString(""),
            Term.granted(SecretLease.lengthOf(answer.body()), renewable, asked),
            !renewable));
    save();
    return tokens.getLast();
  }

  /** A task that starts again does not get a token that was left to expire, and is about to. */
  void beginRun() {
    current()
        .filter(Issued::mayExpire)
        .filter(token -> token.term().needsReplacing(clock.instant()))
        .ifPresent(
            token -> update(new Issued(token.secret(), token.accessor(), token.term(), false)));
  }

  /**
   * Takes in an answer to a call with the token. A policy's refusal has the same status, but other
   * words.
   */
  void heard(VaultClient.Answer answer) {
    if (answer.status() == 403 && answer.errors().contains("invalid token")) {
      Instant now = clock.instant();
      current().ifPresent(token -> update(token.with(token.term().endingAt(now, now))));
    }
  }

  void renewIfDue() throws IOException, InterruptedException {
    Instant asked = clock.instant();
    Issued token = current().filter(found -> found.term().needsRenewal(asked)).orElse(null);
    if (token != null) {
      VaultClient.Answer answer =
          vault.write(
              token.secret(),
              "auth/token/renew-self",
              Map.of("increment", token.term().length().toSeconds() + "s"));
      if (!answer.succeeded() && !answer.isFinal()) {
        throw vault.failure(answer);
      }
      update(
          token.with(
              answer.succeeded()
                  ? token.term().renewed(SecretLease.lengthOf(answer.body()), asked)
                  : token.term().endingAt(token.term().ends(), asked)));
      heard(answer);
    } else if (unsaved) {
      save();
    }
  }

  /** Vault revokes their leases with them. */
  void revokeAll() throws IOException, InterruptedException {
    for (Issued token : List.copyOf(tokens)) {
      if (token.term().ends().isAfter(clock.instant())) {
        VaultClient.Answer answer = vault.write(token.secret(), "auth/token/revoke-self", Map.of());
        if (!answer.succeeded() && !answer.isFinal()) {
          throw vault.failure(answer);
        }
      }
      tokens.remove(token);
    }
    Files.deleteIfExists(file);
  }

  private void update(Issued token) {
    tokens.set(tokens.size() - 1, token);
    save();
  }

  /** A full disk costs no task its token. */
  private void save() {
    try {
      Disk.replace(file, Protocol.encode(saved.with(tokens)));
      unsaved = false;
    } catch (IOException e) {
      if (!unsaved) {
        LoggerFactory.getLogger(TaskToken.class)
            .warn("Cannot write {} yet: {}", file, e.toString());
      }
      unsaved = true;
    }
  }
}
