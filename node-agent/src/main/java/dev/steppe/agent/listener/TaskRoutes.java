package dev.steppe.agent.listener;

import dev.steppe.agent.allocation.AllocationControl;
import java.io.IOException;
import java.util.Map;
import tools.jackson.databind.JsonNode;

/** Restarts and signals tasks. */
final class TaskRoutes {
  private TaskRoutes() {}

  static void restart(AllocationControl allocation, Exchange exchange) throws IOException {
    JsonNode request = exchange.body();
    String task = text(request, "TaskName");
    if (!request.path("AllTasks").asBoolean(false)) {
      allocation.restart(task);
    } else if (task.isEmpty()) {
      allocation.restartAll();
    } else {
      throw HttpStatusException.invalid("Give TaskName or AllTasks, not both");
    }
    exchange.answer(Map.of());
  }

  static void signal(AllocationControl allocation, Exchange exchange) throws IOException {
    JsonNode request = exchange.body();
    allocation.signal(text(request, "Task"), text(request, "Signal"));
    exchange.answer(Map.of());
  }

  /** A wrong type must not read as "", which would mean every task. */
  private static String text(JsonNode request, String field) {
    JsonNode value = request.path(field);
    if (value.isMissingNode() || value.isNull()) {
      return "";
    }
    if (!value.isString()) {
      throw HttpStatusException.invalid(field + " must be a string");
    }
    return value.asString();
  }
}
