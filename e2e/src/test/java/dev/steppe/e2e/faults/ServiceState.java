package dev.steppe.e2e.faults;

import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Collectors;

/**
 * One service, as the API, the event stream, the blocking queries, Consul and the machine have it.
 *
 * @param wanted what was last submitted
 * @param deployment the status of its latest
 * @param listed its live allocations, by the API
 * @param streamed the same, by the event stream
 * @param queried the version that the blocking query on each server has shown
 * @param processes the release of each allocation whose process is running
 * @param registered the tags of each allocation in Consul, or a note that it does not pass
 * @param watched the allocations, of any job, that pass by the blocking query of Consul
 */
public record ServiceState(
    Workload.Spec wanted,
    long version,
    String deployment,
    Set<AllocationSnapshot> listed,
    Set<AllocationSnapshot> streamed,
    List<Long> queried,
    Map<String, Integer> processes,
    Map<String, String> registered,
    Set<String> watched) {

  /** Empty once the service has converged. */
  List<String> differences() {
    List<String> found = new ArrayList<>();
    compare("instances", wanted.count(), listed.size(), found);
    compare(
        "allocations",
        each("running " + version),
        listed.stream()
            .collect(
                Collectors.toMap(
                    AllocationSnapshot::id, one -> one.status() + " " + one.version())),
        found);
    compare("deployment", "successful", deployment, found);
    compare("event stream", listed, streamed, found);
    compare("blocking queries", Set.of(version), Set.copyOf(queried), found);
    compare("processes", each(wanted.release()), processes, found);
    compare("Consul", each(wanted.tag()), registered, found);
    compare(
        "unwatched",
        List.of(),
        listed.stream().map(AllocationSnapshot::id).filter(id -> !watched.contains(id)).toList(),
        found);
    return found;
  }

  private Map<String, Object> each(Object value) {
    return listed.stream().collect(Collectors.toMap(AllocationSnapshot::id, _ -> value));
  }

  private static void compare(String what, Object expected, Object actual, List<String> found) {
    if (!expected.equals(actual)) {
      found.add("%s: %s instead of %s".formatted(what, actual, expected));
    }
  }
}
