package dev.steppe.ui.deployment;

import dev.steppe.core.cluster.Allocation;
import dev.steppe.core.cluster.Deployment;
import dev.steppe.core.cluster.Health;
import dev.steppe.core.cluster.Intent;
import dev.steppe.core.cluster.Report;
import dev.steppe.ui.page.Link;
import dev.steppe.ui.page.Links;
import dev.steppe.ui.page.ProblemLine;
import dev.steppe.ui.page.RelativeTime;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/**
 * All that the page of one deployment shows.
 *
 * @param problems why it failed, or while it is active, what is wrong with the job
 * @param successor the address of the job's latest deployment, if this is not it
 */
record DeploymentPage(
    DeploymentLine line,
    Link job,
    RelativeTime started,
    List<GroupTiles> groups,
    List<ProblemLine> problems,
    String successor,
    boolean active,
    boolean awaitsPromotion,
    boolean maySteer) {

  /** The instances of one group. {@code omitted} more have no tile. */
  record GroupTiles(
      String name,
      Deployment.Counts counts,
      int wantedCanaries,
      @Nullable RelativeTime deadline,
      List<Tile> tiles,
      int omitted) {
    private static final int MOST_TILES = 600;

    static GroupTiles of(Deployment deployment, String name, List<Allocation> ofJob, Instant now) {
      Deployment.Group group = Objects.requireNonNull(deployment.groups().get(name));
      List<Tile> tiles =
          new ArrayList<>(
              ofJob.stream()
                  .filter(allocation ->
                      allocation.group().equals(name) && isShown(deployment, allocation))
                  .sorted(
                      Comparator.comparingInt(Allocation::slot)
                          .thenComparing(Allocation::createdAt)
                          .thenComparing(Allocation::id))
                  .map(allocation -> Tile.of(deployment, allocation))
                  .toList());
      while (deployment.active() && tiles.size() < group.counts().desiredTotal()) {
        tiles.add(new Tile("", "", "", "waiting", false));
      }
      Instant deadline = deployment.active() ? group.requireProgressBy() : null;
      return new GroupTiles(
          name,
          group.counts(),
          group.awaitsPromotion() ? group.desiredCanaries() : 0,
          deadline == null ? null : RelativeTime.of(deadline, now),
          tiles.stream().limit(MOST_TILES).toList(),
          Math.max(0, tiles.size() - MOST_TILES));
    }

    /** While it runs, whatever holds a slot. Afterwards, only what took part in it. */
    private static boolean isShown(Deployment deployment, Allocation allocation) {
      return deployment.active()
          ? allocation.holdsSlot()
          : deployment.id().equals(allocation.intent().deployment());
    }
  }

  /** {@code state} is old, starting, healthy, unhealthy, stopped or waiting. */
  record Tile(String href, String slot, String version, String state, boolean canary) {
    static Tile of(Deployment deployment, Allocation allocation) {
      Intent intent = allocation.intent();
      return new Tile(
          Links.allocation(allocation.id()).href(),
          String.valueOf(allocation.slot()),
          "v" + intent.version(),
          state(deployment, allocation),
          intent.role() == Intent.Role.CANARY);
    }

    private static String state(Deployment deployment, Allocation allocation) {
      if (allocation.report().status() == Report.Status.FAILED
          || allocation.intent().health().verdict() == Health.Verdict.UNHEALTHY) {
        return "unhealthy";
      }
      if (!allocation.live()) {
        return "stopped";
      }
      if (allocation.intent().version() != deployment.version()) {
        return "old";
      }
      return allocation.healthy() ? "healthy" : "starting";
    }
  }
}
