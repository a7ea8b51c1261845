package dev.steppe.core.consul;

import dev.steppe.core.cluster.Report.ProbeResult;
import dev.steppe.core.cluster.Report.Verdict;
import dev.steppe.core.consul.Write.SentCheck;
import dev.steppe.core.service.CheckInstance;
import dev.steppe.core.service.CheckTarget;
import dev.steppe.core.service.ServiceInstance;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/**
 * How to bring the checks of a registered service in step. No definition reaches Consul before the
 * node has probed it, and no check leaves before its successors are in.
 */
final class CheckEdits {
  /** Checks that must go before they are sent again, as Consul would keep too much of them. */
  final List<HeldService.Check> reset = new ArrayList<>();

  final List<SentCheck> sent = new ArrayList<>();
  final List<HeldService.Check> removed = new ArrayList<>();
  final List<String> details = new ArrayList<>();
  final List<String> waiting = new ArrayList<>();

  private final Map<String, ProbeResult> probes;
  private final Instant now;
  private final List<HeldService.Check> leaving;

  /** With {@code resendAll}, checks that have not changed are sent too. */
  CheckEdits(
      ServiceInstance wanted,
      HeldService held,
      Map<String, ProbeResult> probes,
      boolean resendAll,
      Instant now) {
    this.probes = probes;
    this.now = now;
    List<String> wantedIds = wanted.checks().stream().map(CheckInstance::id).toList();
    leaving = held.checks().stream().filter(check -> !wantedIds.contains(check.id())).toList();
    for (CheckInstance check : wanted.checks()) {
      held.check(check.id())
          .ifPresentOrElse(
              known -> compare(check, known, wanted.name(), resendAll), () -> add(check));
    }
    if (waiting.isEmpty()) {
      removed.addAll(leaving);
    }
  }

  /** An alias has no probe: it is as healthy as what it mirrors. */
  static boolean needsProbe(CheckInstance check) {
    return !(check.target() instanceof CheckTarget.Alias);
  }

  static String awaitingProbe(CheckInstance check) {
    return "check \"%s\" waits for the node to probe it".formatted(check.name());
  }

  private void add(CheckInstance check) {
    Optional<Verdict> status =
        statusUnderFormerName(check).or(() -> check.resultIn(probes).map(ProbeResult::verdict));
    if (status.isEmpty() && needsProbe(check)) {
      waiting.add(awaitingProbe(check));
      return;
    }
    sent.add(SentCheck.of(check, status.orElse(null)));
    details.add("check \"%s\" added".formatted(check.name()));
  }

  private Optional<Verdict> statusUnderFormerName(CheckInstance check) {
    return leaving.stream()
        .filter(
            old -> CheckNotes.parse(old.notes()).definitionHash().equals(check.definitionHash()))
        .map(HeldService.Check::status)
        .findFirst();
  }

  private void compare(
      CheckInstance check, HeldService.Check known, String serviceName, boolean resendAll) {
    CheckNotes notes = CheckNotes.parse(known.notes());
    if (!notes.definitionHash().equals(check.definitionHash()) || !sameType(check, known)) {
      redefine(check, known);
    } else if (!notes.text().equals(check.notes())
        || !known.name().equals(check.name())
        || !known.serviceName().equals(serviceName)) {
      edit(check, known.status(), notes.carried());
    } else if (resendAll) {
      send(check, known.status(), notes.carried());
    }
  }

  private void redefine(CheckInstance check, HeldService.Check known) {
    Optional<ProbeResult> probe = check.resultIn(probes);
    if (probe.isEmpty() && needsProbe(check)) {
      waiting.add(awaitingProbe(check));
      return;
    }
    Verdict verdict = probe.map(ProbeResult::verdict).orElse(known.status());
    int worse = verdict.compareTo(known.status());
    if ((worse < 0 && verdict == Verdict.PASSING) || !sameType(check, known)) {
      // Consul would go on failing a repaired check for up to an interval, and would keep running
      // the old probe beside one of another type. While the check is out, it counts as passing.
      reset.add(known);
      edit(check, verdict, true);
    } else if (worse > 0 && probe.isPresent() && mayBeABlip(check, probe.get())) {
      waiting.add(
          "check \"%s\" fails on the node, but not yet as often as its threshold"
              .formatted(check.name()));
    } else {
      edit(check, known.status(), true);
    }
  }

  // The first result of a check that was sent again skips its thresholds.
  private boolean mayBeABlip(CheckInstance check, ProbeResult probe) {
    int tolerated = check.thresholds().critical() - 1;
    return tolerated > 0
        && Duration.between(probe.since(), now).dividedBy(tolerated).compareTo(check.interval())
            < 0;
  }

  private void edit(CheckInstance check, Verdict status, boolean carried) {
    send(check, status, carried);
    details.add("check \"%s\" edited".formatted(check.name()));
  }

  private void send(CheckInstance check, Verdict status, boolean carried) {
    sent.add(new SentCheck(check, CheckNotes.of(check, carried).render(), status));
  }

  private static boolean sameType(CheckInstance check, HeldService.Check known) {
    String type = check.target() instanceof CheckTarget.Script ? "ttl" : check.target().type();
    return known.type().isEmpty() || known.type().equals(type);
  }
}
