package dev.steppe.core.consul;

import dev.steppe.core.cluster.Report.ProbeResult;
import dev.steppe.core.cluster.Report.Verdict;
import dev.steppe.core.consul.Observation.CheckState;
import dev.steppe.core.consul.Observation.Entry;
import dev.steppe.core.consul.Observation.State;
import dev.steppe.core.consul.Write.Cause;
import dev.steppe.core.consul.Write.Reason;
import dev.steppe.core.consul.Write.SentCheck;
import dev.steppe.core.service.CheckInstance;
import dev.steppe.core.service.Digest;
import dev.steppe.core.service.ServiceInstance;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Decides the writes for one wanted service. */
final class ServiceSync {
  private static final int MAX_OUTPUT_CHARS = 1024;

  /** The entry is to be stored before the writes are made. */
  record Result(List<Write> writes, Entry entry, List<String> waiting) {}

  private final ServiceInstance wanted;
  private final Map<String, ProbeResult> probes;
  private final AgentView view;
  private final Entry last;
  private final String digest;

  ServiceSync(ServiceInstance wanted, Map<String, ProbeResult> probes, AgentView view, Entry last) {
    this.wanted = wanted;
    this.probes = probes;
    this.view = view;
    this.last = last;
    digest = Digest.of(16, wanted);
  }

  /**
   * For a service that the agent lacks: one write with every check, so that it is never there
   * without them.
   *
   * @param takesOver whether it takes the place of an entry that is serving traffic
   */
  Result register(boolean takesOver) {
    boolean lost = last.state() == State.REGISTERED || last.state() == State.MISSING;
    List<String> tags = tagsGiven(last.tags());
    List<String> waiting =
        wanted.checks().stream()
            .filter(check -> takesOver && !lost && CheckEdits.needsProbe(check))
            .filter(check -> check.resultIn(probes).isEmpty())
            .map(CheckEdits::awaitingProbe)
            .toList();
    List<SentCheck> checks =
        wanted.checks().stream()
            .map(check ->
                SentCheck.of(check, lost || takesOver ? seen(check) : check.initialStatus()))
            .toList();
    Reason reason =
        lost
            ? new Reason(Cause.DRIFT, "missing from the agent")
            : takesOver
                ? new Reason(Cause.JOB_CHANGED, "takes the place of another service")
                : new Reason(Cause.STARTED, "instance started");
    Entry entry =
        entry(
                lost ? State.MISSING : State.ABSENT,
                digest,
                tags,
                last.base().beforeWriting(wanted.tags()),
                lost ? last.checks() : List.of())
            .withCredential(view.credential());
    Write write = new Write.Register(wanted.withTags(tags), checks, reason);
    return new Result(waiting.isEmpty() ? List.of(write) : List.of(), entry, waiting);
  }

  /** The worse of what the node and Consul last saw of this definition, if either saw it. */
  private @Nullable Verdict seen(CheckInstance check) {
    Optional<Verdict> byConsul =
        last.check(check.id())
            .filter(state -> state.definitionHash().equals(check.definitionHash()))
            .map(CheckState::status);
    return Stream.concat(
            check.resultIn(probes).map(ProbeResult::verdict).stream(), byConsul.stream())
        .max(Comparator.naturalOrder())
        .orElse(null);
  }

  /** For a service that the agent holds: at most one registration, which leaves the rest alone. */
  Result update(HeldService held) {
    List<String> agentTags = held.fields().tags();
    Optional<Reason> resend = reasonToResendAll();
    CheckEdits checks = new CheckEdits(wanted, held, probes, resend.isPresent(), view.at());
    List<String> waiting = new ArrayList<>(checks.waiting);

    // Any write replaces the catalog's tags, so the job's edits wait until those can be read.
    boolean blind = wanted.tagOverride() && !view.catalog().readable();
    if (blind && !last.base().covers(wanted.tags())) {
      waiting.add("the tags wait until Consul's catalog can be read; its token needs node:read");
    }
    List<String> tags = blind ? agentTags : tagsGiven(agentTags);
    ServiceInstance next = wanted.withTags(tags);
    ServiceInstance unmoved = next.at(held.fields().address(), held.fields().port());
    boolean moving = !digest.equals(last.applied()) && !unmoved.equals(next);
    if (moving && (!checks.waiting.isEmpty() || failsOnlyOnTheNode(held))) {
      // A status earned at the old address must not vouch for a new one.
      next = unmoved;
      waiting.add("the new address waits until Consul shows what the node finds there");
    }

    List<String> details = new ArrayList<>(FieldDrift.between(next, held.fields()));
    describeTags(agentTags, tags).ifPresent(details::add);
    details.addAll(checks.details);
    Optional<Reason> reason = reasonFor(details, held).or(() -> resend);
    List<Write> writes = writes(next, checks, reason);

    boolean inStep = writes.isEmpty() && waiting.isEmpty();
    TagBase base = blind ? last.base() : nextBase(tags, reason.isPresent());
    Entry entry =
        entry(State.REGISTERED, inStep ? digest : last.applied(), agentTags, base, states(held));
    return new Result(writes, entry, waiting);
  }

  private boolean failsOnlyOnTheNode(HeldService held) {
    return wanted.checks().stream()
        .anyMatch(check ->
            check
                .resultIn(probes)
                .flatMap(probe ->
                    held.check(check.id())
                        .filter(known -> probe.verdict().compareTo(known.status()) > 0))
                .isPresent());
  }

  private List<Write> writes(ServiceInstance next, CheckEdits checks, Optional<Reason> reason) {
    List<Write> writes = new ArrayList<>();
    reason.ifPresent(why -> writes.add(new Write.Register(next, checks.sent, why)));
    // Only once Consul has accepted the definition: a service left without its check would pass.
    for (HeldService.Check check : checks.reset) {
      List<SentCheck> again =
          checks.sent.stream().filter(sent -> sent.check().id().equals(check.id())).toList();
      writes.add(removal(check, "starts afresh"));
      writes.add(new Write.Register(next, again, reasonAbout(check, "added again")));
    }
    checks.removed.forEach(check -> writes.add(removal(check, "removed")));
    return writes;
  }

  private Write removal(HeldService.Check check, String what) {
    return new Write.RemoveCheck(wanted.id(), wanted.name(), check.id(), reasonAbout(check, what));
  }

  private Reason reasonAbout(HeldService.Check check, String what) {
    return new Reason(editCause(), "check \"%s\" %s".formatted(check.name(), what));
  }

  private List<String> tagsGiven(List<String> agentTags) {
    TagBase base = last.base();
    return wanted.tagOverride()
        ? base.merge(agentTags, catalogTags().orElse(base.agreed()), wanted.tags())
        : wanted.tags();
  }

  private TagBase nextBase(List<String> tags, boolean writing) {
    if (writing) {
      return last.base().beforeWriting(wanted.tags());
    }
    if (catalogTags().filter(shown -> TagBase.same(shown, tags)).isPresent()) {
      return TagBase.agreedOn(wanted.tags(), tags);
    }
    return wanted.tagOverride() || last.base().covers(wanted.tags())
        ? last.base()
        : TagBase.of(wanted.tags());
  }

  private Optional<Reason> reasonToResendAll() {
    if (!last.credential().equals(view.credential())) {
      return Optional.of(new Reason(Cause.TOKEN_CHANGED, "sent again with the current ACL token"));
    }
    return last.base().inCatalog() && view.catalog().readable() && catalogTags().isEmpty()
        ? Optional.of(new Reason(Cause.DRIFT, "missing from the catalog"))
        : Optional.empty();
  }

  private Optional<Reason> reasonFor(List<String> details, HeldService held) {
    boolean editedInCatalog =
        catalogTags().filter(tags -> !TagBase.same(tags, held.fields().tags())).isPresent();
    if (details.isEmpty()) {
      // Once only: the agent would take a minute or so to put it right by itself.
      return editedInCatalog && !wanted.tagOverride() && last.base().inCatalog()
          ? Optional.of(new Reason(Cause.DRIFT, "tags in the catalog"))
          : Optional.empty();
    }
    Cause cause = editCause();
    if (cause == Cause.DRIFT && wanted.tagOverride() && editedInCatalog) {
      cause = Cause.OUTSIDE_TAGS;
    }
    return Optional.of(new Reason(cause, String.join(", ", details)));
  }

  private Cause editCause() {
    return digest.equals(last.applied()) ? Cause.DRIFT : Cause.JOB_CHANGED;
  }

  private static Optional<String> describeTags(List<String> before, List<String> after) {
    List<String> edits =
        Stream.concat(
                TagBase.minus(after, before).stream().map(tag -> "+" + tag),
                TagBase.minus(before, after).stream().map(tag -> "-" + tag))
            .toList();
    return edits.isEmpty() ? Optional.empty() : Optional.of("tags " + String.join(" ", edits));
  }

  private Optional<List<String>> catalogTags() {
    return view.catalog().tagsOf(wanted.id());
  }

  private List<CheckState> states(HeldService held) {
    return held.checks().stream()
        .sorted(Comparator.comparing(HeldService.Check::id))
        .map(this::state)
        .toList();
  }

  private CheckState state(HeldService.Check check) {
    CheckNotes notes = CheckNotes.parse(check.notes());
    String output =
        check.output().substring(0, Math.min(check.output().length(), MAX_OUTPUT_CHARS));
    Optional<CheckState> unchanged =
        last.check(check.id())
            .filter(old -> old.definitionHash().equals(notes.definitionHash()))
            .filter(old -> old.status() == check.status());
    return new CheckState(
        check.id(),
        check.name(),
        notes.definitionHash(),
        notes.carried(),
        check.status(),
        unchanged.map(CheckState::since).orElse(view.at()),
        unchanged.map(CheckState::output).filter(old -> !old.isEmpty()).orElse(output));
  }

  private Entry entry(
      State state, String applied, List<String> tags, TagBase base, List<CheckState> checks) {
    return new Entry(
        wanted.id(),
        wanted.name(),
        wanted.task(),
        state,
        state == last.state() ? last.since() : view.at(),
        applied,
        last.credential(),
        tags,
        base,
        checks);
  }
}
