package dev.steppe.api.proposal;

import dev.steppe.api.platform.auth.In;
import dev.steppe.api.platform.auth.JobOwned;
import dev.steppe.api.platform.db.Batches;
import dev.steppe.api.platform.db.Columns;
import dev.steppe.api.platform.db.Commit;
import dev.steppe.api.platform.db.CreationOrder;
import dev.steppe.api.platform.db.Documents;
import dev.steppe.api.platform.db.IdRange;
import dev.steppe.api.platform.db.Stored;
import dev.steppe.api.platform.error.Refusal;
import dev.steppe.api.platform.watch.Topic;
import dev.steppe.core.cluster.JobKey;
import dev.steppe.wire.json.WireJson;
import dev.steppe.wire.plan.PlanResponse;
import java.time.Instant;
import java.time.OffsetDateTime;
import java.util.List;
import java.util.Optional;
import java.util.UUID;
import java.util.stream.Stream;
import org.springframework.jdbc.core.simple.JdbcClient;
import org.springframework.stereotype.Component;

/** The proposals' table. A plan and a change are large, and are read only when asked for. */
@Component
public class ProposalStore implements JobOwned {
  public static final Topic TOPIC = new Topic("proposals");

  private static final String SELECT =
      "SELECT state, create_index, modify_index, created_at, modified_at FROM proposal WHERE ";

  private final JdbcClient jdbc;

  ProposalStore(JdbcClient jdbc) {
    this.jdbc = jdbc;
  }

  @Override
  public In kind() {
    return In.PROPOSAL;
  }

  @Override
  public JobKey jobOf(UUID id) {
    return get(id).value().job();
  }

  public Stored<Proposal> get(UUID id) {
    return select("id = ?", List.of(id)).stream()
        .findFirst()
        .orElseThrow(() -> Refusal.notFound("proposal"));
  }

  /** The namespace {@code *} means all of them. */
  public Stream<Stored<Proposal>> list(
      String namespace, String idPrefix, boolean onlyOpen, CreationOrder from) {
    return IdRange.startingWith(idPrefix).stream()
        .flatMap(range ->
            Batches.read(
                from,
                position ->
                    select(
                        "id BETWEEN ? AND ? AND ? IN (namespace, '*') AND (NOT ? OR change IS NOT NULL)"
                            + position.sql(),
                        Stream.concat(
                                Stream.of(range.first(), range.last(), namespace, onlyOpen),
                                position.parameters().stream())
                            .toList()),
                last -> from.at(last.createIndex(), last.value().id())));
  }

  public void deleteUnchangedSince(Instant cutoff) {
    jdbc.sql("DELETE FROM proposal WHERE modified_at < ?")
        .param(Columns.timestamp(cutoff))
        .update();
  }

  List<Stored<Proposal>> openOf(JobKey job) {
    return select(
        "namespace = ? AND job_id = ? AND change IS NOT NULL", List.of(job.namespace(), job.id()));
  }

  PlanResponse planOf(UUID id) {
    return WireJson.client()
        .readValue(
            column("plan", id).orElseThrow(() -> Refusal.notFound("proposal")), PlanResponse.class);
  }

  /** Empty once the proposal is closed. */
  Optional<ProposedChange> changeOf(UUID id) {
    return column("change", id).map(document -> Documents.read(document, Kept.class).change());
  }

  void add(Commit commit, Proposal proposal, PlanResponse plan, ProposedChange change) {
    OffsetDateTime now = Columns.timestamp(commit.now());
    jdbc.sql("INSERT INTO proposal VALUES (?, ?, ?, ?::json, ?::json, ?::json, ?, ?, ?, ?)")
        .params(
            proposal.id(),
            proposal.job().namespace(),
            proposal.job().id(),
            Documents.write(proposal),
            WireJson.client().writeValueAsString(plan),
            Documents.write(new Kept(change)),
            commit.index(),
            commit.index(),
            now,
            now)
        .update();
    commit.touch(TOPIC);
  }

  void update(Commit commit, Proposal proposal) {
    jdbc.sql(
            """
            UPDATE proposal SET state = ?::json, change = CASE WHEN ? THEN change END, modify_index = ?, modified_at = ?
            WHERE id = ?\
            """)
        .params(
            Documents.write(proposal),
            proposal.isOpen(),
            commit.index(),
            Columns.timestamp(commit.now()),
            proposal.id())
        .update();
    commit.touch(TOPIC);
  }

  /** A change's kind is written only where it is declared as one. */
  private record Kept(ProposedChange change) {}

  private Optional<String> column(String name, UUID id) {
    return jdbc.sql("SELECT %1$s FROM proposal WHERE id = ? AND %1$s IS NOT NULL".formatted(name))
        .param(id)
        .query((row, _) -> row.getString(1))
        .optional();
  }

  private List<Stored<Proposal>> select(String condition, List<?> parameters) {
    return jdbc.sql(SELECT + condition)
        .params(parameters)
        .query(
            (row, _) -> Columns.stored(row, Documents.read(row.getString("state"), Proposal.class)))
        .list();
  }
}
