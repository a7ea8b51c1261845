package dev.steppe.ui.node;

import dev.steppe.core.cluster.Allocation;
import dev.steppe.core.cluster.Grant;
import dev.steppe.core.cluster.JobKey;
import dev.steppe.core.cluster.Node;
import dev.steppe.core.cluster.NodeProfile;
import dev.steppe.ui.page.Link;
import dev.steppe.ui.page.Links;
import dev.steppe.ui.page.Listing;
import dev.steppe.ui.page.Unit;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.function.Predicate;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/**
 * Every node as a square that fills up, and a page of them as bars that are divided by job.
 *
 * @param legend the largest jobs, which have a colour each
 */
record NodeMap(List<Datacenter> datacenters, List<Share> legend, Listing<Bar> bars) {
  private static final int COLOURS = 8;
  private static final String HIDDEN = "jobs that you may not read";

  enum Resource {
    MEMORY(Unit.MB),
    CPU(Unit.MHZ);

    private final Unit unit;

    Resource(Unit unit) {
      this.unit = unit;
    }

    long of(Grant grant) {
      return this == CPU ? grant.cpuMhz() : grant.memoryMb();
    }

    long of(Node node) {
      NodeProfile.Capacity capacity = node.profile().capacity();
      return Math.max(1, this == CPU ? capacity.cpuMhz() : capacity.memoryMb());
    }
  }

  record Datacenter(String name, String summary, List<Square> squares) {}

  record Square(String href, String style, String words) {}

  record Bar(
      Link node,
      String status,
      String reserved,
      List<Segment> segments,
      List<Share> largest,
      int more) {}

  /** {@code x} and {@code width} are in percent of the node. */
  record Segment(Share share, double x, double width) {}

  /** {@code reference} is the job as {@code ID@NAMESPACE}, or empty for those that are hidden. */
  record Share(Link job, String reference, String colour, String amount) {
    public String words() {
      return job.text() + ", " + amount;
    }
  }

  /** What jobs have reserved of a node. {@code jobs} holds only those that the viewer may read. */
  record Load(Node node, long capacity, Map<JobKey, Long> jobs, long reserved) {
    static Load of(
        Node node, List<Allocation> held, Resource resource, Predicate<String> readable) {
      Map<JobKey, Long> jobs = new HashMap<>();
      long reserved = 0;
      for (Allocation allocation : held) {
        long amount = resource.of(allocation.intent().grant());
        reserved += amount;
        if (readable.test(allocation.job().namespace())) {
          jobs.merge(allocation.job(), amount, Long::sum);
        }
      }
      return new Load(node, resource.of(node), jobs, reserved);
    }

    long percent() {
      return Math.ceilDiv(100 * reserved, capacity);
    }

    String name() {
      return node.profile().name();
    }
  }

  /** {@code chosen} has the first colour, however small it is. */
  static NodeMap of(List<Load> loads, Resource resource, @Nullable JobKey chosen) {
    Map<JobKey, Long> totals = new HashMap<>();
    loads.forEach(
        load -> load.jobs().forEach((job, amount) -> totals.merge(job, amount, Long::sum)));
    var largest =
        largestFirst(totals).stream()
            .sorted(Comparator.comparing(job -> !job.getKey().equals(chosen)))
            .limit(COLOURS)
            .toList();
    var palette = new Palette(largest.stream().map(Map.Entry::getKey).toList(), resource.unit);
    Map<String, List<Load>> byDatacenter =
        loads.stream()
            .sorted(Comparator.comparing(Load::name))
            .collect(
                Collectors.groupingBy(
                    load -> load.node().profile().datacenter(), TreeMap::new, Collectors.toList()));
    return new NodeMap(
        byDatacenter.entrySet().stream()
            .map(each -> datacenter(each.getKey(), each.getValue()))
            .toList(),
        largest.stream().map(palette::share).toList(),
        Listing.of(
            "bars",
            loads.stream()
                .sorted(
                    Comparator.comparingLong(Load::percent).reversed().thenComparing(Load::name))
                .toList(),
            shown -> shown.stream().map(load -> bar(load, palette)).toList()));
  }

  private record Palette(List<JobKey> jobs, Unit unit) {
    Share share(Map.Entry<JobKey, Long> held) {
      JobKey job = held.getKey();
      return new Share(
          Links.job(job),
          job.toString(),
          "colour-" + (jobs.indexOf(job) + 1),
          unit.words(held.getValue()));
    }
  }

  private static Datacenter datacenter(String name, List<Load> loads) {
    return new Datacenter(
        name,
        "%d %s, %d%% reserved, %d nearly full, %d not ready"
            .formatted(
                loads.size(),
                loads.size() == 1 ? "node" : "nodes",
                Math.ceilDiv(
                    100 * loads.stream().mapToLong(Load::reserved).sum(),
                    loads.stream().mapToLong(Load::capacity).sum()),
                loads.stream().filter(load -> load.percent() >= 90).count(),
                loads.stream()
                    .filter(load -> !NodeLine.status(load.node()).equals("ready"))
                    .count()),
        loads.stream().map(NodeMap::square).toList());
  }

  private static Square square(Load load) {
    String status = NodeLine.status(load.node());
    return new Square(
        Links.node(load.node().id(), load.name()).href(),
        status + " tenths-" + Math.clamp(load.percent() / 10, Long.signum(load.reserved()), 10),
        load.name() + ", " + status + ", " + load.percent() + "% reserved");
  }

  private static Bar bar(Load load, Palette palette) {
    List<Segment> segments = new ArrayList<>();
    double scale = 100.0 / Math.max(load.capacity(), load.reserved());
    long drawn = 0;
    for (var job : largestFirst(load.jobs())) {
      segments.add(new Segment(palette.share(job), drawn * scale, job.getValue() * scale));
      drawn += job.getValue();
    }
    long hidden = load.reserved() - drawn;
    if (hidden > 0) {
      segments.add(
          new Segment(
              new Share(new Link(HIDDEN, ""), "", "unread", palette.unit().words(hidden)),
              drawn * scale,
              hidden * scale));
    }
    List<Share> named = segments.stream().limit(4).map(Segment::share).toList();
    return new Bar(
        Links.node(load.node().id(), load.name()),
        NodeLine.status(load.node()),
        "%d%% of %s".formatted(load.percent(), palette.unit().words(load.capacity())),
        segments,
        named,
        segments.size() - named.size());
  }

  private static List<Map.Entry<JobKey, Long>> largestFirst(Map<JobKey, Long> amounts) {
    return amounts.entrySet().stream()
        .sorted(
            Map.Entry.<JobKey, Long>comparingByValue()
                .reversed()
                .thenComparing(each -> each.getKey().toString()))
        .toList();
  }
}
