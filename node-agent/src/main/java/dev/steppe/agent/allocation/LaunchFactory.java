package dev.steppe.agent.allocation;

import dev.steppe.agent.driver.Driver;
import dev.steppe.agent.driver.Launch;
import dev.steppe.agent.driver.NetworkNamespace;
import dev.steppe.agent.driver.StartException;
import dev.steppe.agent.driver.TaskEventSink;
import dev.steppe.agent.driver.TaskFolders;
import dev.steppe.core.cluster.Node;
import dev.steppe.core.environment.Environment;
import dev.steppe.core.environment.NomadVariables;
import dev.steppe.jobspec.job.Task;
import java.util.HashMap;
import java.util.Map;

/** Describes the runs of one allocation's tasks to their drivers. */
record LaunchFactory(
    NodeContext context, StateStore store, AllocationFolder folder, AllocationResources resources) {

  Launch of(TaskRun run, TaskEventSink events) throws StartException {
    Task task = run.task();
    var folders = new TaskFolders(folder.root(), task.name());
    Node node = context.node().get();
    Map<String, String> host = new HashMap<>(driver(run).hostVariables(task, folders));
    NetworkNamespace own = resources.network();
    if (own != null && !own.address().isEmpty()) {
      host.putAll(
          NomadVariables.ofNetwork(run.allocation(), NetworkNamespace.INTERFACE, own.address()));
    }
    Environment environment = Environment.ofTask(run.job(), run.allocation(), node, task, host);
    return new Launch(
        run.job(),
        run.allocation(),
        task,
        run.number(),
        environment,
        folders,
        store.driverFolder(run.allocation().id(), task.name()),
        Volumes.mountsOf(run, node.profile(), environment),
        own,
        events);
  }

  Driver driver(TaskRun run) throws StartException {
    String name = run.task().driver();
    return context.drivers().stream()
        .filter(driver -> driver.name().equals(name))
        .findFirst()
        .orElseThrow(() -> StartException.permanent("This node has no driver " + name));
  }
}
