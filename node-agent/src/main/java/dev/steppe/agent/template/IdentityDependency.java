package dev.steppe.agent.template;

import dev.steppe.agent.storage.Disk;
import dev.steppe.wire.protocol.Protocol;
import dev.steppe.wire.protocol.SignedIdentity;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Clock;
import java.time.Duration;
import java.time.Instant;
import org.jspecify.annotations.Nullable;
import tools.jackson.databind.node.StringNode;

/**
 * One of a task's identities. It is renewed at half its life, and kept so that a later agent does
 * not take a new signature for a change.
 */
record IdentityDependency(Signer signer, String name, Path file, Clock clock)
    implements Dependency {

  /** Asks the servers to sign the task's identity of that name. */
  interface Signer {
    SignedIdentity sign(String name) throws IOException, InterruptedException;
  }

  private record Kept(SignedIdentity identity, @Nullable Instant replacedEnds) {
    boolean isDue(Instant now) {
      Instant ends = identity.expiresAt();
      return ends != null
          && now.isAfter(ends.minus(Duration.between(identity.issuedAt(), ends).dividedBy(2)));
    }
  }

  @Override
  public Reply read(long index) throws IOException, InterruptedException {
    Kept kept = Files.exists(file) ? Protocol.decode(Files.readAllBytes(file), Kept.class) : null;
    if (kept == null || kept.isDue(clock.instant())) {
      kept = new Kept(signer.sign(name), kept == null ? null : kept.identity().expiresAt());
      Disk.replace(file, Protocol.encode(kept));
    }
    return new Reply(StringNode.valueOf(kept.identity().token()), 0, kept.replacedEnds());
  }

  @Override
  public Duration pollInterval() {
    return Duration.ofSeconds(1);
  }
}
