package dev.steppe.jobspec.driver;

import dev.steppe.jobspec.job.Task;
import java.util.Map;

/**
 * How a task's config attaches it to a network.
 *
 * @param joinsGroup whether it is in its group's network, and not in one that its config names
 * @param routable whether others can reach its own address, so that its services advertise that
 * @param portMap by label, the task's own port for a port of its task-level network
 */
public record TaskNetwork(boolean joinsGroup, boolean routable, Map<String, String> portMap) {
  static final TaskNetwork OF_GROUP = new TaskNetwork(true, false, Map.of());

  public static TaskNetwork of(Task task) {
    return Drivers.of(task).map(driver -> driver.network(task)).orElse(OF_GROUP);
  }
}
