package dev.steppe.api.allocation;

import dev.steppe.api.allocation.AllocationWriter.Edit;
import dev.steppe.api.platform.db.Columns;
import dev.steppe.api.platform.db.Commit;
import dev.steppe.api.platform.db.Documents;
import dev.steppe.core.cluster.Allocation;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.function.Function;
import java.util.function.Predicate;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import org.springframework.jdbc.core.JdbcTemplate;

/** Writes any number of allocations in one statement for the new ones, and one for the others. */
final class AllocationRows {
  private static final String INSERT =
      """
      INSERT INTO allocation (id, namespace, job_id, incarnation, group_name, slot, node_id, previous_id,
        created_at, create_index, evaluation_id, intent, report, services, status, holds_resources, held_slot,
        modify_index, news_index, modified_at)
      SELECT *, ?, ?, ? FROM unnest(?::uuid[], ?::text[], ?::text[], ?::uuid[], ?::text[], ?::integer[], ?::uuid[], ?::uuid[],
        ?::timestamptz[], ?::bigint[], ?::uuid[], ?::json[], ?::json[], ?::json[], ?::text[], ?::boolean[], ?::text[])\
      """;

  /** A document that is the same is not sent. */
  private static final String UPDATE =
      """
      UPDATE allocation a SET news_index = CASE WHEN news THEN ? ELSE news_index END, modify_index = ?, modified_at = ?,
        evaluation_id = e.evaluation, intent = coalesce(e.intent, a.intent), report = coalesce(e.report, a.report),
        services = coalesce(e.services, a.services), status = e.status, holds_resources = e.holds, held_slot = e.slot
      FROM unnest(?::uuid[], ?::boolean[], ?::uuid[], ?::json[], ?::json[], ?::json[], ?::text[], ?::boolean[], ?::text[])
        AS e (id, news, evaluation, intent, report, services, status, holds, slot)
      WHERE a.id = e.id\
      """;

  /** A column's value, as the text that PostgreSQL reads. */
  private interface Column extends Function<Edit, @Nullable Object> {}

  private static final List<Column> FIXED =
      List.of(
          edit -> edit.after().id(),
          edit -> edit.after().allocation().job().namespace(),
          edit -> edit.after().allocation().job().id(),
          edit -> edit.after().incarnation(),
          edit -> edit.after().allocation().group(),
          edit -> edit.after().allocation().slot(),
          edit -> edit.after().allocation().node(),
          edit -> edit.after().allocation().previous(),
          edit -> edit.after().allocation().createdAt(),
          edit -> edit.after().createIndex());

  private static final List<Column> CHANGING =
      List.of(
          edit -> edit.after().evaluation(),
          ifChanged(Allocation::intent),
          ifChanged(Allocation::report),
          ifChanged(Allocation::services),
          edit -> edit.after().status().name(),
          edit -> edit.after().allocation().holdsResources(),
          edit -> edit.after().heldSlot());

  private AllocationRows() {}

  static void write(JdbcTemplate jdbc, Commit commit, List<Edit> edits, Predicate<Edit> isNews) {
    var byAge = edits.stream().collect(Collectors.partitioningBy(edit -> edit.before() == null));
    run(jdbc, commit, INSERT, FIXED, byAge.getOrDefault(true, List.of()));
    run(
        jdbc,
        commit,
        UPDATE,
        List.of(edit -> edit.after().id(), isNews::test),
        byAge.getOrDefault(false, List.of()));
  }

  private static void run(
      JdbcTemplate jdbc, Commit commit, String sql, List<Column> first, List<Edit> edits) {
    if (edits.isEmpty()) {
      return;
    }
    List<Object> arguments =
        new ArrayList<>(List.of(commit.index(), commit.index(), Columns.timestamp(commit.now())));
    Stream.concat(first.stream(), CHANGING.stream())
        .map(column ->
            edits.stream()
                .map(edit -> Objects.toString(column.apply(edit), null))
                .toArray(String[]::new))
        .forEach(arguments::add);
    if (jdbc.update(sql, arguments.toArray()) != edits.size()) {
      throw new IllegalStateException("An allocation was edited twice at once, or is gone");
    }
  }

  private static Column ifChanged(Function<Allocation, Object> part) {
    return edit -> {
      Object after = part.apply(edit.after().allocation());
      return edit.before() != null && after.equals(part.apply(edit.before().allocation()))
          ? null
          : Documents.write(after);
    };
  }
}
