package dev.steppe.core.placement;

import dev.steppe.core.cluster.JobKey;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * How many wanted instances of a group, or of a whole job, have each value of a node property. The
 * values are numbered from {@link #UNSET} up, so that a placement compares no text.
 */
final class PropertyCounts {
  /** The value of the nodes that lack the property. */
  static final int UNSET = 0;

  private final Operand property;
  private final JobKey job;
  private final @Nullable String group;

  /** By position of the node. */
  private final int[] values;

  // By value.
  private final List<String> texts = new ArrayList<>(List.of(""));
  private final int[] counts;

  PropertyCounts(
      String property,
      JobKey job,
      @Nullable String group,
      List<Candidate> sites,
      Headcount headcount) {
    this.property = new Operand(property);
    this.job = job;
    this.group = group;
    values = new int[sites.size()];
    Map<String, Integer> numbers = new HashMap<>();
    for (Candidate site : sites) {
      String text = this.property.on(site.node());
      values[site.position()] = text == null ? UNSET : numbers.computeIfAbsent(text, this::number);
    }
    counts = new int[texts.size()];
    sites.forEach(site -> add(site, headcount.on(site, group)));
  }

  Operand property() {
    return property;
  }

  /** How many values there are, {@link #UNSET} included. */
  int size() {
    return texts.size();
  }

  int valueOn(Candidate site) {
    return values[site.position()];
  }

  String textOf(int value) {
    return texts.get(value);
  }

  int count(int value) {
    return counts[value];
  }

  /** Whether the claim is one of those counted. */
  boolean covers(Candidate site, Claim claim) {
    return !claim.stopping()
        && site.isReady()
        && claim.job().equals(job)
        && (group == null || group.equals(claim.group()));
  }

  /** An instance on a silent node must not keep its own replacement out of the rack. */
  void add(Candidate site, int instances) {
    if (site.isReady()) {
      counts[valueOn(site)] += instances;
    }
  }

  private int number(String text) {
    texts.add(text);
    return texts.size() - 1;
  }
}
