package dev.steppe.api.retention;

import dev.steppe.api.acl.Tokens;
import dev.steppe.api.audit.AuditTrail;
import dev.steppe.api.platform.background.PeriodicTask;
import dev.steppe.api.platform.db.EventLog;
import dev.steppe.api.proposal.ProposalStore;
import dev.steppe.api.webhook.NotificationOutbox;
import java.time.Clock;
import java.time.Duration;
import java.time.Instant;
import org.springframework.boot.context.properties.ConfigurationProperties;
import org.springframework.boot.context.properties.bind.DefaultValue;
import org.springframework.stereotype.Component;

/**
 * Deletes old audit entries, events, proposals, notifications and expired tokens. {@code system gc}
 * does not hasten it.
 */
@Component
class HistoryRetention implements PeriodicTask {
  /** How long each is kept; a token, from when it expired, and a proposal from its last step. */
  @ConfigurationProperties("steppe.retention")
  record Settings(
      @DefaultValue("365d") Duration audit,
      @DefaultValue("1h") Duration events,
      @DefaultValue("24h") Duration expiredTokens,
      @DefaultValue("30d") Duration proposals) {}

  private final Settings settings;
  private final AuditTrail audit;
  private final EventLog events;
  private final Tokens tokens;
  private final ProposalStore proposals;
  private final NotificationOutbox notifications;
  private final Clock clock;

  HistoryRetention(
      Settings settings,
      AuditTrail audit,
      EventLog events,
      Tokens tokens,
      ProposalStore proposals,
      NotificationOutbox notifications,
      Clock clock) {
    this.notifications = notifications;
    this.proposals = proposals;
    this.settings = settings;
    this.audit = audit;
    this.events = events;
    this.tokens = tokens;
    this.clock = clock;
  }

  @Override
  public void run() {
    Instant now = clock.instant();
    audit.deleteBefore(now.minus(settings.audit()));
    events.deleteBefore(now.minus(settings.events()));
    tokens.deleteExpiredBefore(now.minus(settings.expiredTokens()));
    proposals.deleteUnchangedSince(now.minus(settings.proposals()));
    notifications.deleteOld();
  }

  @Override
  public Duration interval() {
    return Duration.ofMinutes(5);
  }
}
