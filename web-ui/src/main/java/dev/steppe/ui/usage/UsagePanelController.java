package dev.steppe.ui.usage;

import dev.steppe.api.allocation.Allocations;
import dev.steppe.api.allocation.StoredAllocation;
import dev.steppe.api.node.Nodes;
import dev.steppe.api.platform.auth.Caller;
import dev.steppe.api.platform.error.Refusal;
import dev.steppe.api.task.ResourceUsages;
import dev.steppe.core.acl.Capability;
import dev.steppe.core.acl.Privilege;
import dev.steppe.core.cluster.Allocation;
import dev.steppe.core.cluster.Grant;
import dev.steppe.ui.allocation.AllocationAccess;
import dev.steppe.ui.page.Gauge;
import dev.steppe.ui.page.Pages;
import dev.steppe.ui.page.Unit;
import dev.steppe.wire.allocation.AllocResourceUsage;
import dev.steppe.wire.node.HostStats;
import java.util.ArrayList;
import java.util.List;
import java.util.UUID;
import org.springframework.stereotype.Controller;
import org.springframework.web.bind.annotation.GetMapping;
import org.springframework.web.bind.annotation.PathVariable;
import org.springframework.web.servlet.ModelAndView;

/** A page asks for these by itself once it is shown, so that a silent node does not hold it up. */
@Controller
class UsagePanelController {
  record Row(String title, List<UsageBar> bars) {}

  /** {@code obstacle} says why there are no rows. */
  record UsagePanel(List<Row> rows, String obstacle) {}

  private interface Measurement {
    List<Row> take() throws InterruptedException;
  }

  private final ResourceUsages usages;
  private final AllocationAccess access;
  private final Allocations allocations;
  private final Nodes nodes;

  UsagePanelController(
      ResourceUsages usages, AllocationAccess access, Allocations allocations, Nodes nodes) {
    this.usages = usages;
    this.access = access;
    this.allocations = allocations;
    this.nodes = nodes;
  }

  @GetMapping("/ui/allocations/{id}/usage")
  ModelAndView allocation(@PathVariable UUID id) throws InterruptedException {
    Allocation allocation = access.require(id, Capability.READ_JOB).allocation();
    return panel(() -> {
      var measured = usages.of(allocation).tasks();
      List<Row> rows = new ArrayList<>();
      allocation
          .intent()
          .grant()
          .tasks()
          .forEach((name, share) -> {
            var task = measured.get(name);
            if (task != null) {
              rows.add(row(name, task.resourceUsage(), share));
            }
          });
      return rows;
    });
  }

  @GetMapping("/ui/nodes/{id}/usage")
  ModelAndView node(@PathVariable UUID id) throws InterruptedException {
    Caller.current().require(Privilege.NODE_READ);
    List<Gauge> reserved =
        Gauge.of(
            List.of(nodes.get(id).node()),
            allocations.holdingResourcesOn(List.of(id)).stream()
                .map(StoredAllocation::allocation)
                .toList());
    return panel(() -> {
      HostStats host = usages.ofNode(id);
      return List.of(
          new Row(
              "The whole machine",
              List.of(
                  UsageBar.ofNode(reserved.get(0), Unit.MHZ, Math.round(host.cpuTicksConsumed())),
                  UsageBar.ofNode(reserved.get(1), Unit.MB, megabytes(host.memory().used())))));
    });
  }

  private static Row row(
      String task, AllocResourceUsage.ResourceUsage usage, Grant.TaskShare share) {
    return new Row(
        task,
        List.of(
            UsageBar.ofTask(
                "CPU", Unit.MHZ, Math.round(usage.cpuStats().totalTicks()), share.cpuMhz()),
            UsageBar.ofTask(
                "Memory", Unit.MB, megabytes(usage.memoryStats().rss()), share.memoryMb())));
  }

  private static ModelAndView panel(Measurement measurement) throws InterruptedException {
    try {
      return Pages.still("usage", new UsagePanel(measurement.take(), "No task is running."));
    } catch (Refusal refusal) {
      return Pages.still(
          "usage", new UsagePanel(List.of(), "It cannot be measured now. " + refusal.getMessage()));
    }
  }

  private static long megabytes(long bytes) {
    return Math.ceilDiv(bytes, 1 << 20);
  }
}
