package dev.steppe.client;

import dev.steppe.wire.allocation.AllocationView;
import dev.steppe.wire.evaluation.EvaluationResponse;
import dev.steppe.wire.json.Wire;
import java.io.OutputStream;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import tools.jackson.databind.json.JsonMapper;

/** Allocations, and their tasks and files. */
public record AllocationsApi(Transport http) {
  /** A file or folder of an allocation. */
  @Wire
  public record FileEntry(
      String name, boolean isDir, long size, String fileMode, Instant modTime) {}

  /** The {@code stdout} or {@code stderr} of a task. */
  public record TaskLog(String allocation, String task, String stream) {}

  public ApiQuery<List<AllocationView>> list() {
    return http.list(ApiPath.of("allocations"), AllocationView.class);
  }

  public ApiQuery<AllocationView> info(String id) {
    return http.query(ApiPath.of("allocation/{}", id), AllocationView.class);
  }

  public EvaluationResponse stop(String id, boolean noShutdownDelay) {
    return http.put(
        ApiPath.of("allocation/{}/stop", id).with("no_shutdown_delay", noShutdownDelay),
        Map.of(),
        EvaluationResponse.class);
  }

  /** Returns when they run again. An empty {@code task} stands for all that run. */
  public void restart(String id, String task, boolean allTasks) {
    http.putAndWait(
        ApiPath.of("client/allocation/{}/restart", id),
        Map.of("TaskName", task, "AllTasks", allTasks));
  }

  public void signal(String id, String task, String signal) {
    http.put(ApiPath.of("client/allocation/{}/signal", id), Map.of("Task", task, "Signal", signal));
  }

  public ApiQuery<FileEntry> stat(String id, String path) {
    return http.query(file("stat", id, path), FileEntry.class);
  }

  public ApiQuery<List<FileEntry>> files(String id, String path) {
    return http.list(file("ls", id, path), FileEntry.class);
  }

  public void cat(String id, String path, OutputStream to) {
    http.stream(file("cat", id, path), to);
  }

  public void logs(TaskLog log, boolean fromEnd, long offset, boolean follow, OutputStream to) {
    http.stream(
        ApiPath.of("client/fs/logs/{}", log.allocation())
            .with("task", log.task())
            .with("type", log.stream())
            .with("plain", true)
            .with("origin", fromEnd ? "end" : "start")
            .with("offset", offset)
            .with("follow", follow),
        to);
  }

  public RemoteExec exec(
      String id,
      String task,
      boolean tty,
      List<String> command,
      OutputStream out,
      OutputStream err) {
    ApiPath path =
        ApiPath.of("client/allocation/{}/exec", id)
            .with("task", task)
            .with("tty", tty)
            .with("command", JsonMapper.shared().writeValueAsString(command));
    return new RemoteExec(http, path, out, err);
  }

  public RemoteExec action(
      AllocationView allocation,
      String task,
      boolean tty,
      String action,
      OutputStream out,
      OutputStream err) {
    ApiPath path =
        ApiPath.of("job/{}/action", allocation.jobId())
            .with("allocID", allocation.id())
            .with("task", task)
            .with("action", action)
            .with("tty", tty);
    return new RemoteExec(http, path, out, err);
  }

  private static ApiPath file(String operation, String id, String path) {
    return ApiPath.of("client/fs/{}/{}", operation, id).with("path", path);
  }
}
