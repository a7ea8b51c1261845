package dev.steppe.agent.vault;

import dev.steppe.agent.storage.Disk;
import dev.steppe.jobspec.job.Vault;
import dev.steppe.jobspec.template.TemplateQuery;
import dev.steppe.wire.protocol.Protocol;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Clock;
import java.time.Duration;
import java.time.Instant;
import java.util.Collections;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.concurrent.locks.ReentrantLock;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.node.NullNode;
import tools.jackson.databind.node.ObjectNode;

/**
 * All that one task has from Vault. It outlasts the task's runs and the agent, and ends with the
 * allocation.
 */
public final class VaultSession {
  private static final Logger log = LoggerFactory.getLogger(VaultSession.class);
  private static final Duration RETRY = Duration.ofSeconds(3);

  /**
   * A secret, or JSON's null if there is none.
   *
   * @param replacedEnds when the one that it replaces stops working
   */
  public record Value(JsonNode answer, @Nullable Instant replacedEnds) {
    @Override
    public String toString() {
      return "Value";
    }
  }

  private record Reading(JsonNode answer, Instant due) {}

  private record Leases(List<SecretLease> leases) {}

  private final TaskToken token;
  private final Duration refresh;
  private final Clock clock;
  private final ReentrantLock lock = new ReentrantLock();
  private final Map<TemplateQuery, SecretLease> leases = new HashMap<>();
  private final Map<TemplateQuery, Reading> readings = new HashMap<>();
  private @Nullable Path leaseFile;
  private Instant notBefore = Instant.MIN;
  private boolean failing;
  private volatile boolean revoked;

  VaultSession(TaskToken token, Duration refresh, Clock clock) {
    this.token = token;
    this.refresh = refresh;
    this.clock = clock;
  }

  /** The view of one run, whose leases are kept in that folder, in memory. */
  Access open(Vault block, Vaults.Signer signer, Path folder, boolean running)
      throws IOException, InterruptedException {
    lock.lockInterruptibly();
    try {
      if (leaseFile == null) {
        leaseFile = folder.resolve("leases.json");
        if (Files.exists(leaseFile)) {
          Protocol.decode(Files.readAllBytes(leaseFile), Leases.class)
              .leases()
              .forEach(lease -> leases.put(lease.query(), lease));
        }
      }
      if (!running) {
        token.beginRun();
        readings.clear();
      }
      return new Access(block, signer);
    } finally {
      lock.unlock();
    }
  }

  /** Each call answers from what is held, and goes to Vault only when that is due. */
  public final class Access {
    private final Vault block;
    private final Vaults.Signer signer;

    private Access(Vault block, Vaults.Signer signer) {
      this.block = block;
      this.signer = signer;
    }

    public String namespace() {
      return token.vault().namespace();
    }

    public String token() throws IOException, InterruptedException {
      lock.lockInterruptibly();
      try {
        return loggedIn().secret();
      } finally {
        lock.unlock();
      }
    }

    public Value secret(TemplateQuery query) throws IOException, InterruptedException {
      lock.lockInterruptibly();
      try {
        TaskToken.Issued issued = loggedIn();
        SecretLease lease = leases.get(query);
        if (lease != null && !lease.term().needsReplacing(clock.instant())) {
          return new Value(lease.answer(), lease.replacedEnds());
        }
        Reading reading = readings.get(query);
        return reading != null && clock.instant().isBefore(reading.due())
            ? new Value(reading.answer(), null)
            : fetch(query, issued);
      } finally {
        lock.unlock();
      }
    }

    /** What an earlier token was given ends with that token. */
    private TaskToken.Issued loggedIn() throws IOException, InterruptedException {
      if (revoked) {
        throw new IOException("The allocation has ended");
      }
      TaskToken.Issued before = token.current().orElse(null);
      TaskToken.Issued issued = token.get(block, signer);
      Instant now = clock.instant();
      Instant formerEnds = before == null ? now : before.term().ends();
      for (SecretLease lease : List.copyOf(leases.values())) {
        if (!lease.issuedTo().isEmpty()
            && !lease.issuedTo().equals(issued.accessor())
            && !lease.term().needsReplacing(now)) {
          hold(
              lease.with(
                  lease
                      .term()
                      .endingAt(Collections.min(List.of(lease.term().ends(), formerEnds)), now)));
        }
      }
      return issued;
    }
  }

  boolean isRevoked() {
    return revoked;
  }

  /**
   * Renews what is due or, once the allocation has ended, revokes it all. It never waits for
   * another call.
   */
  void keep(boolean ended) throws InterruptedException {
    if (!lock.tryLock()) {
      return;
    }
    try {
      if (clock.instant().isBefore(notBefore)) {
        return;
      }
      if (ended) {
        token.revokeAll();
        revoked = true;
      } else {
        token.renewIfDue();
        renewLeases();
      }
      failing = false;
    } catch (IOException e) {
      if (!failing) {
        log.warn(
            "Cannot {} a task's token or lease yet: {}",
            ended ? "revoke" : "renew",
            e.getMessage());
      }
      failing = true;
      notBefore = clock.instant().plus(RETRY);
    } finally {
      lock.unlock();
    }
  }

  private Value fetch(TemplateQuery query, TaskToken.Issued issued)
      throws IOException, InterruptedException {
    Instant asked = clock.instant();
    VaultClient.Answer answer = new Engines(token.vault(), issued.secret()).ask(query);
    token.heard(answer);
    if (answer.status() == 404) {
      readings.put(query, new Reading(NullNode.getInstance(), asked.plus(RETRY)));
      return new Value(NullNode.getInstance(), null);
    }
    if (!answer.succeeded()) {
      throw token.vault().failure(answer);
    }
    Optional<SecretLease> lease =
        SecretLease.of(query, answer, issued.accessor(), asked)
            .map(next -> leases.containsKey(query) ? next.replacing(leases.get(query)) : next);
    if (lease.isPresent()) {
      hold(lease.get());
      return new Value(lease.get().answer(), lease.get().replacedEnds());
    }
    // The request's ID would make each reading a change.
    JsonNode body =
        answer.body() instanceof ObjectNode object
            ? object.without("request_id")
            : NullNode.getInstance();
    readings.put(query, new Reading(body, asked.plus(freshFor(body))));
    return new Value(body, null);
  }

  /** KV version 1 may suggest a time, and a static database role says when its password changes. */
  private Duration freshFor(JsonNode body) {
    long seconds =
        body.path("data").has("last_vault_rotation")
            ? body.at("/data/ttl").asLong(0) + 1
            : SecretLease.lengthOf(body).toSeconds();
    return seconds > 0 ? Collections.min(List.of(refresh, Duration.ofSeconds(seconds))) : refresh;
  }

  private void renewLeases() throws IOException, InterruptedException {
    String secret = token.current().map(TaskToken.Issued::secret).orElse("");
    IOException failure = null;
    for (SecretLease lease : List.copyOf(leases.values())) {
      Instant asked = clock.instant();
      if (lease.term().needsRenewal(asked)) {
        VaultClient.Answer answer = lease.renew(token.vault(), secret);
        if (answer.succeeded() || answer.isFinal()) {
          hold(
              lease.with(
                  answer.succeeded()
                      ? lease.term().renewed(SecretLease.lengthOf(answer.body()), asked)
                      : lease.term().endingAt(lease.term().ends(), asked)));
        } else {
          // One engine's trouble must not cost the other leases their renewal.
          failure = token.vault().failure(answer);
        }
      }
    }
    if (failure != null) {
      throw failure;
    }
  }

  private void hold(SecretLease lease) {
    leases.put(lease.query(), lease);
    try {
      Disk.replace(
          Objects.requireNonNull(leaseFile),
          Protocol.encode(new Leases(List.copyOf(leases.values()))));
    } catch (IOException e) {
      log.warn("Cannot record a lease, so the next agent will replace it: {}", e.toString());
    }
  }
}
