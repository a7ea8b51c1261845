package dev.steppe.core.consul;

import java.util.Collection;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Set;

/**
 * The durable base of the three-way tag merge.
 *
 * <p>It is stored before each write, and a write may or may not arrive. So until the agent and the
 * catalog both show the result, the job's tags as last applied are known only within two bounds.
 *
 * @param surely the tags that the job has had in every write since the last agreement
 * @param maybe the tags that it has had in any of them
 * @param agreed all tags, others' included, when the agent and the catalog last agreed
 * @param inCatalog whether the catalog has shown the service since our last write
 */
public record TagBase(
    List<String> surely, List<String> maybe, List<String> agreed, boolean inCatalog) {

  public TagBase {
    surely = List.copyOf(surely);
    maybe = List.copyOf(maybe);
    agreed = List.copyOf(agreed);
  }

  static TagBase of(List<String> jobTags) {
    return new TagBase(jobTags, jobTags, jobTags, false);
  }

  static TagBase agreedOn(List<String> jobTags, List<String> allTags) {
    return new TagBase(jobTags, jobTags, allTags, true);
  }

  /** The tags after others' edits on both sides, with the job's own edits applied on top. */
  List<String> merge(List<String> agent, List<String> catalog, List<String> jobTags) {
    Set<String> tags = new LinkedHashSet<>(bothSides(agent, catalog));
    tags.removeAll(minus(maybe, jobTags));
    tags.addAll(minus(jobTags, surely));
    return List.copyOf(tags);
  }

  /** The agent's tags, with the edits that have reached only the catalog. */
  List<String> bothSides(List<String> agent, List<String> catalog) {
    Set<String> tags = new LinkedHashSet<>(agent);
    tags.removeAll(minus(agreed, catalog));
    tags.addAll(minus(catalog, agreed));
    return List.copyOf(tags);
  }

  /** Whether the job's tags are the ones that were last applied. */
  boolean covers(List<String> jobTags) {
    return same(surely, jobTags) && same(maybe, jobTags);
  }

  TagBase beforeWriting(List<String> jobTags) {
    Set<String> either = new LinkedHashSet<>(maybe);
    either.addAll(jobTags);
    return new TagBase(minus(surely, minus(surely, jobTags)), List.copyOf(either), agreed, false);
  }

  static boolean same(Collection<String> left, Collection<String> right) {
    return Set.copyOf(left).equals(Set.copyOf(right));
  }

  static List<String> minus(List<String> tags, Collection<String> unwanted) {
    Set<String> rest = new LinkedHashSet<>(tags);
    unwanted.forEach(rest::remove);
    return List.copyOf(rest);
  }
}
