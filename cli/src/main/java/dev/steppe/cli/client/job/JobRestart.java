package dev.steppe.cli.client.job;

import dev.steppe.cli.client.ClientCommand;
import dev.steppe.cli.client.GoDuration;
import dev.steppe.cli.client.output.Phrases;
import dev.steppe.client.ClientException;
import dev.steppe.wire.allocation.AllocationView;
import dev.steppe.wire.allocation.TaskStateView;
import dev.steppe.wire.deployment.DeploymentView;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;
import java.util.function.Predicate;
import java.util.stream.Stream;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;

@Command(
    name = "restart",
    description = "Restart a job's running allocations, a batch at a time.",
    footer = "%nA batch starts once the last one runs again. To wait for health, use job redeploy.")
final class JobRestart extends ClientCommand {
  @Mixin JobArgument job = new JobArgument();

  @Option(names = "-batch-size", paramLabel = "N|N%", description = "Default: 1.")
  String batchSize = "1";

  @Option(
      names = "-batch-wait",
      paramLabel = "DURATION",
      converter = GoDuration.class,
      description = "A pause between batches. Default: none.")
  Duration batchWait = Duration.ZERO;

  @Option(names = "-group", paramLabel = "NAME", description = "Only this group. May be repeated.")
  List<String> groups = new ArrayList<>();

  @Option(names = "-task", paramLabel = "NAME", description = "Only this task. May be repeated.")
  List<String> tasks = new ArrayList<>();

  @Option(names = "-all-tasks", description = "Also run again the tasks that have finished.")
  boolean allTasks;

  @Option(names = "-reschedule", description = "Replace the allocations instead.")
  boolean reschedule;

  @Option(names = "-yes", description = "Do not ask when only the start of an ID was given.")
  boolean yes;

  @Override
  protected int run() throws InterruptedException {
    if (Stream.of(allTasks, reschedule, !tasks.isEmpty()).filter(given -> given).count() > 1) {
      throw new ClientException("Give only one of -task, -all-tasks and -reschedule.");
    }
    if (!batchSize.matches("[1-9]\\d{0,5}|([1-9]\\d?|100)%")) {
      throw new ClientException("-batch-size must be a count such as 2, or a share such as 25%.");
    }
    String id = job.id(api);
    if (!id.equals(job.prefix) && !yes && !screen.confirms("Restart job \"%s\"?".formatted(id))) {
      throw new ClientException("To restart \"%s\", give its whole ID, or -yes.".formatted(id));
    }
    requireNoDeployment(id);
    List<AllocationView> chosen = chosen(id);
    int size = batchSizeFor(chosen.size());
    for (int from = 0; from < chosen.size(); from += size) {
      if (from > 0) {
        Thread.sleep(batchWait);
      }
      List<AllocationView> batch = chosen.subList(from, Math.min(from + size, chosen.size()));
      beginTogether(batch);
      batch.forEach(this::awaitRunning);
    }
    screen.line(
        "Restarted %s of job \"%s\".".formatted(Phrases.count(chosen.size(), "allocation"), id));
    return 0;
  }

  private void requireNoDeployment(String id) {
    Optional<String> status = api.jobs().latestDeployment(id).find().map(DeploymentView::status);
    if (status.isPresent() && !Set.of("successful", "failed", "cancelled").contains(status.get())) {
      throw new ClientException(
          "Job \"%s\" is being deployed. Restart it when that has ended.".formatted(id));
    }
  }

  private List<AllocationView> chosen(String id) {
    List<AllocationView> running =
        api.jobs().allocations(id).get().stream()
            .filter(
                each -> each.desiredStatus().equals("run") && each.clientStatus().equals("running"))
            .filter(each -> groups.isEmpty() || groups.contains(each.taskGroup()))
            .filter(each -> !tasksOf(each).isEmpty())
            .sorted(Comparator.comparing(AllocationView::name))
            .toList();
    for (String group : groups) {
      requireAny(running, each -> each.taskGroup().equals(group), "group", group);
    }
    for (String task : tasks) {
      requireAny(running, each -> tasksOf(each).contains(task), "task", task);
    }
    return running;
  }

  private static void requireAny(
      List<AllocationView> running, Predicate<AllocationView> has, String kind, String name) {
    if (running.stream().noneMatch(has)) {
      throw new ClientException(
          "Nothing was restarted: no %s \"%s\" is running.".formatted(kind, name));
    }
  }

  private List<String> tasksOf(AllocationView allocation) {
    return allocation.taskStates().entrySet().stream()
        .filter(task -> task.getValue().state().equals("running"))
        .map(Map.Entry::getKey)
        .filter(task -> tasks.isEmpty() || tasks.contains(task))
        .toList();
  }

  private int batchSizeFor(int total) {
    int number = Integer.parseInt(batchSize.replace("%", ""));
    return batchSize.endsWith("%") ? Math.ceilDiv(total * number, 100) : number;
  }

  /** Each request lasts as long as its restart, so a batch's are sent at once. */
  private void beginTogether(List<AllocationView> batch) throws InterruptedException {
    Map<AllocationView, Future<?>> requests = new LinkedHashMap<>();
    try (var threads = Executors.newVirtualThreadPerTaskExecutor()) {
      for (AllocationView allocation : batch) {
        screen.line("Restarting %s (%s).".formatted(screen.id(allocation.id()), allocation.name()));
        requests.put(allocation, threads.submit(() -> begin(allocation)));
      }
    }
    for (var request : requests.entrySet()) {
      try {
        request.getValue().get();
      } catch (ExecutionException e) {
        throw new ClientException(
            "%s was not restarted, so the rest were left alone: %s"
                .formatted(
                    request.getKey().name(),
                    Objects.requireNonNullElse(e.getCause(), e).getMessage()));
      }
    }
  }

  private void begin(AllocationView allocation) {
    if (reschedule) {
      api.allocations().stop(allocation.id(), false);
      return;
    }
    for (String task : tasks.isEmpty() ? List.of("") : tasksOf(allocation)) {
      api.allocations().restart(allocation.id(), task, allTasks);
    }
  }

  private void awaitRunning(AllocationView before) {
    AllocationView after =
        api.allocations()
            .info(before.id())
            .until(now -> !JobStop.isAlive(now) || (!reschedule && restarted(before, now)));
    if (reschedule && !after.nextAllocation().isEmpty()) {
      after =
          api.allocations()
              .info(after.nextAllocation())
              .until(next -> !next.clientStatus().equals("pending"));
    }
    if (!after.clientStatus().equals("running")) {
      throw new ClientException(
          "%s does not run again, so the rest were left alone. See `steppe alloc status %s`."
              .formatted(before.name(), screen.id(after.id())));
    }
  }

  private boolean restarted(AllocationView before, AllocationView now) {
    return tasksOf(before).stream()
        .allMatch(task -> {
          TaskStateView was = Objects.requireNonNull(before.taskStates().get(task));
          TaskStateView is = now.taskStates().getOrDefault(task, was);
          return !is.state().equals("pending") && !Objects.equals(is.startedAt(), was.startedAt());
        });
  }
}
