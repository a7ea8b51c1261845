package dev.steppe.api.identity;

import com.nimbusds.jose.jwk.JWKSet;
import com.nimbusds.jose.jwk.source.ImmutableJWKSet;
import dev.steppe.api.acl.IdentityVerifier;
import dev.steppe.api.allocation.Allocations;
import dev.steppe.api.allocation.AssignedAllocation;
import dev.steppe.api.platform.error.Refusal;
import dev.steppe.core.acl.WorkloadScope;
import dev.steppe.core.environment.Environment;
import dev.steppe.jobspec.job.Copy;
import dev.steppe.jobspec.job.Identities;
import dev.steppe.jobspec.job.Identity;
import dev.steppe.jobspec.job.Job;
import dev.steppe.jobspec.job.Task;
import dev.steppe.jobspec.job.TaskGroup;
import dev.steppe.jobspec.job.Vault;
import dev.steppe.jobspec.schema.Defaults;
import dev.steppe.wire.protocol.SignedIdentity;
import java.time.Clock;
import java.time.Duration;
import java.time.Instant;
import java.time.temporal.ChronoUnit;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.UUID;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import org.springframework.security.oauth2.core.DelegatingOAuth2TokenValidator;
import org.springframework.security.oauth2.jose.jws.SignatureAlgorithm;
import org.springframework.security.oauth2.jwt.BadJwtException;
import org.springframework.security.oauth2.jwt.JwsHeader;
import org.springframework.security.oauth2.jwt.Jwt;
import org.springframework.security.oauth2.jwt.JwtAudienceValidator;
import org.springframework.security.oauth2.jwt.JwtClaimsSet;
import org.springframework.security.oauth2.jwt.JwtEncoderParameters;
import org.springframework.security.oauth2.jwt.JwtTimestampValidator;
import org.springframework.security.oauth2.jwt.NimbusJwtDecoder;
import org.springframework.security.oauth2.jwt.NimbusJwtEncoder;
import org.springframework.stereotype.Component;

/** Signs tasks' identities with Nomad's claims, and recognises them when they come back. */
@Component
public class WorkloadIdentities implements IdentityVerifier {
  private static final Duration VAULT_TTL = Duration.ofHours(1);
  private static final String ALLOCATION = "nomad_allocation_id";
  private static final String TASK = "nomad_task";

  private final SigningKeys keys;
  private final IdentitySettings settings;
  private final Allocations allocations;
  private final Clock clock;
  private final NimbusJwtDecoder decoder;

  WorkloadIdentities(
      SigningKeys keys, IdentitySettings settings, Allocations allocations, Clock clock) {
    this.keys = keys;
    this.settings = settings;
    this.allocations = allocations;
    this.clock = clock;
    var inDate = new JwtTimestampValidator(Duration.ZERO);
    inDate.setClock(clock);
    decoder =
        NimbusJwtDecoder.withJwkSource((selector, _) -> selector.select(keys.published())).build();
    // A token that was made for another party is no use to that party here.
    decoder.setJwtValidator(
        new DelegatingOAuth2TokenValidator<>(
            inDate, new JwtAudienceValidator(Identities.API_AUDIENCE)));
  }

  /** Signs one of the task's identities anew. The caller has made sure that its node is asking. */
  public SignedIdentity sign(AssignedAllocation assigned, String taskName, String name) {
    Job job = assigned.job();
    TaskGroup group = job.group(assigned.allocation().group()).orElseThrow();
    Task task = group.task(taskName).orElseThrow();
    Optional<Vault> login =
        Optional.ofNullable(task.vault()).filter(vault -> Identities.nameFor(vault).equals(name));
    Identity identity =
        Identities.of(group, task).stream()
            .filter(each -> each.name().equals(name))
            .findFirst()
            .or(() -> login.map(_ -> implicitForVault()))
            .orElseThrow(
                () -> new Refusal(Refusal.Kind.FORBIDDEN, "The task has no such identity"));
    WorkloadScope scope = WorkloadScope.of(job, group.name(), taskName);
    String service = Environment.ofJob(job, group.name()).interpolate(identity.serviceName());
    String subject = service.isEmpty() ? taskName : service;
    Instant now = clock.instant().truncatedTo(ChronoUnit.SECONDS);
    JwtClaimsSet.Builder claims =
        JwtClaimsSet.builder()
            .subject(
                String.join(
                    ":",
                    job.region(),
                    scope.namespace(),
                    scope.job(),
                    scope.group(),
                    subject,
                    name))
            .claim("nomad_namespace", scope.namespace())
            .claim("nomad_job_id", scope.job())
            .claim(ALLOCATION, assigned.allocation().id().toString())
            .claim(service.isEmpty() ? TASK : "nomad_service", subject)
            .claim("steppe_job", scope.namespace() + "/" + scope.job());
    login
        .map(Vault::role)
        .filter(role -> !role.isEmpty())
        .ifPresent(role -> claims.claim("vault_role", role));
    login
        .map(Vault::namespace)
        .filter(within -> !within.isEmpty())
        .ifPresent(within -> claims.claim("vault_namespace", within));
    Stream<String> forApi =
        name.equals(Identities.DEFAULT) ? Stream.of(Identities.API_AUDIENCE) : Stream.empty();
    List<String> audience = Stream.concat(forApi, identity.audience().stream()).distinct().toList();
    Instant expiresAt =
        identity.ttl().isZero()
            ? null
            : now.plus(identity.ttl()).plusSeconds(1).truncatedTo(ChronoUnit.SECONDS);
    return new SignedIdentity(encode(claims, audience, now, expiresAt), now, expiresAt);
  }

  /**
   * A token that names no task and has expired. Vault's reason to refuse it tells of its set-up.
   */
  public String expired() {
    Instant then = clock.instant().minus(Duration.ofDays(7));
    return encode(JwtClaimsSet.builder(), settings.vaultAudience(), then, then.plusSeconds(1));
  }

  @Override
  public Optional<WorkloadScope> holderOf(String token) {
    Jwt verified;
    try {
      verified = decoder.decode(token);
    } catch (BadJwtException _) {
      return Optional.empty();
    }
    String task = Objects.requireNonNullElse(verified.getClaimAsString(TASK), "");
    return Optional.ofNullable(verified.getClaimAsString(ALLOCATION))
        .filter(_ -> !task.isEmpty())
        .flatMap(id -> allocations.find(UUID.fromString(id)))
        .filter(found -> found.allocation().holdsResources())
        .flatMap(found -> allocations.assigned(List.of(found)).stream().findFirst())
        .map(found -> WorkloadScope.of(found.job(), found.allocation().group(), task));
  }

  private Identity implicitForVault() {
    return Copy.with(
        Copy.with(Defaults.of(Identity.class), Identity::audience, settings.vaultAudience()),
        Identity::ttl,
        VAULT_TTL);
  }

  private String encode(
      JwtClaimsSet.Builder claims, List<String> audience, Instant from, @Nullable Instant until) {
    claims.id(UUID.randomUUID().toString()).issuedAt(from).notBefore(from);
    if (until != null) {
      claims.expiresAt(until);
    }
    if (!audience.isEmpty()) {
      claims.audience(audience);
    }
    if (!settings.issuer().isEmpty()) {
      claims.issuer(settings.issuer());
    }
    JwsHeader header = JwsHeader.with(SignatureAlgorithm.RS256).type("JWT").build();
    return new NimbusJwtEncoder(new ImmutableJWKSet<>(new JWKSet(keys.active())))
        .encode(JwtEncoderParameters.from(header, claims.build()))
        .getTokenValue();
  }
}
