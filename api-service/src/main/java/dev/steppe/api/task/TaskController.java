package dev.steppe.api.task;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.springframework.http.MediaType.APPLICATION_JSON_VALUE;
import static org.springframework.http.MediaType.TEXT_PLAIN_VALUE;

import dev.steppe.api.allocation.Allocations;
import dev.steppe.api.platform.auth.Allow;
import dev.steppe.api.platform.auth.In;
import dev.steppe.api.platform.web.RequestFields;
import dev.steppe.api.platform.web.WriteMapping;
import dev.steppe.core.acl.Capability;
import dev.steppe.core.cluster.Allocation;
import dev.steppe.wire.json.Wire;
import io.swagger.v3.oas.annotations.Operation;
import io.swagger.v3.oas.annotations.media.ArraySchema;
import io.swagger.v3.oas.annotations.media.Content;
import io.swagger.v3.oas.annotations.media.Schema;
import io.swagger.v3.oas.annotations.responses.ApiResponse;
import io.swagger.v3.oas.annotations.tags.Tag;
import jakarta.servlet.http.HttpServletResponse;
import java.net.URLEncoder;
import java.net.http.HttpRequest;
import java.util.Map;
import java.util.Objects;
import java.util.StringJoiner;
import java.util.UUID;
import org.jspecify.annotations.Nullable;
import org.springframework.web.bind.annotation.GetMapping;
import org.springframework.web.bind.annotation.PathVariable;
import org.springframework.web.bind.annotation.RequestBody;
import org.springframework.web.bind.annotation.RequestParam;
import org.springframework.web.bind.annotation.RestController;

/** The routes that an allocation's node answers. */
@RestController
@Tag(name = "Tasks and files")
class TaskController {

  @Wire
  record RestartRequest(@Nullable String taskName, @Nullable Boolean allTasks) {}

  @Wire
  record SignalRequest(@Nullable String task, @Nullable String signal) {}

  private final Allocations allocations;
  private final NodeProxy proxy;
  private final TaskAccess tasks;
  private final RestartWatcher restarts;

  TaskController(
      Allocations allocations, NodeProxy proxy, TaskAccess tasks, RestartWatcher restarts) {
    this.restarts = restarts;
    this.tasks = tasks;
    this.allocations = allocations;
    this.proxy = proxy;
  }

  @Operation(summary = "Read or follow a task's stdout or stderr, as JSON frames or plain text")
  @Allow(with = Capability.READ_LOGS, in = In.ALLOCATION)
  @GetMapping("/v1/client/fs/logs/{id}")
  @ApiResponse(
      responseCode = "200",
      description = "Frames, one a line; with `plain`, the log's own bytes.",
      content = {
        @Content(
            mediaType = APPLICATION_JSON_VALUE,
            schema = @Schema(implementation = NodeResponses.StreamFrame.class)),
        @Content(mediaType = TEXT_PLAIN_VALUE, schema = @Schema(type = "string"))
      })
  void readLogs(
      @PathVariable UUID id,
      @RequestParam String task,
      @RequestParam(defaultValue = "stdout") String type,
      @RequestParam(defaultValue = "start") String origin,
      @RequestParam(defaultValue = "0") long offset,
      @RequestParam(defaultValue = "false") boolean follow,
      @RequestParam(defaultValue = "false") boolean plain,
      HttpServletResponse response)
      throws InterruptedException {
    read(
        id,
        "logs",
        Map.of(
            "task", task, "type", type, "origin", origin, "offset", offset, "follow", follow,
            "plain", plain),
        response);
  }

  @Operation(summary = "List a folder of an allocation")
  @Allow(with = Capability.READ_FS, in = In.ALLOCATION)
  @GetMapping("/v1/client/fs/ls/{id}")
  @ApiResponse(
      responseCode = "200",
      description = "The folder's entries.",
      content =
          @Content(
              mediaType = APPLICATION_JSON_VALUE,
              array =
                  @ArraySchema(
                      schema = @Schema(implementation = NodeResponses.AllocFileInfo.class))))
  void listFiles(
      @PathVariable UUID id,
      @RequestParam(defaultValue = "/") String path,
      HttpServletResponse response)
      throws InterruptedException {
    read(id, "ls", Map.of("path", path), response);
  }

  @Operation(summary = "Describe a file of an allocation")
  @Allow(with = Capability.READ_FS, in = In.ALLOCATION)
  @GetMapping("/v1/client/fs/stat/{id}")
  @ApiResponse(
      responseCode = "200",
      description = "The file's description.",
      content =
          @Content(
              mediaType = APPLICATION_JSON_VALUE,
              schema = @Schema(implementation = NodeResponses.AllocFileInfo.class)))
  void statFile(@PathVariable UUID id, @RequestParam String path, HttpServletResponse response)
      throws InterruptedException {
    read(id, "stat", Map.of("path", path), response);
  }

  @Operation(summary = "Read a file of an allocation")
  @Allow(with = Capability.READ_FS, in = In.ALLOCATION)
  @GetMapping("/v1/client/fs/cat/{id}")
  @ApiResponse(
      responseCode = "200",
      description = "The file's own bytes, whatever they are.",
      content = @Content(mediaType = TEXT_PLAIN_VALUE, schema = @Schema(type = "string")))
  void readFile(@PathVariable UUID id, @RequestParam String path, HttpServletResponse response)
      throws InterruptedException {
    read(id, "cat", Map.of("path", path), response);
  }

  @Operation(summary = "Read part of a file of an allocation")
  @Allow(with = Capability.READ_FS, in = In.ALLOCATION)
  @GetMapping("/v1/client/fs/readat/{id}")
  @ApiResponse(
      responseCode = "200",
      description = "The file's own bytes, whatever they are.",
      content = @Content(mediaType = TEXT_PLAIN_VALUE, schema = @Schema(type = "string")))
  void readFilePart(
      @PathVariable UUID id,
      @RequestParam String path,
      @RequestParam(defaultValue = "0") long offset,
      @RequestParam(defaultValue = "0") long limit,
      HttpServletResponse response)
      throws InterruptedException {
    read(id, "readat", Map.of("path", path, "offset", offset, "limit", limit), response);
  }

  @Operation(summary = "Follow a file of an allocation, as JSON frames")
  @Allow(with = Capability.READ_FS, in = In.ALLOCATION)
  @GetMapping("/v1/client/fs/stream/{id}")
  @ApiResponse(
      responseCode = "200",
      description = "Frames, one a line.",
      content =
          @Content(
              mediaType = APPLICATION_JSON_VALUE,
              schema = @Schema(implementation = NodeResponses.StreamFrame.class)))
  void streamFile(
      @PathVariable UUID id,
      @RequestParam String path,
      @RequestParam(defaultValue = "start") String origin,
      @RequestParam(defaultValue = "0") long offset,
      @RequestParam(defaultValue = "true") boolean follow,
      HttpServletResponse response)
      throws InterruptedException {
    read(
        id,
        "stream",
        Map.of("path", path, "origin", origin, "offset", offset, "follow", follow),
        response);
  }

  @Operation(summary = "Restart one task of an allocation, those that run, or all of them")
  @Allow(with = Capability.ALLOC_LIFECYCLE, in = In.ALLOCATION)
  @WriteMapping("/v1/client/allocation/{id}/restart")
  @ApiResponse(
      responseCode = "200",
      description = "The tasks have exited and started again.",
      content =
          @Content(
              mediaType = APPLICATION_JSON_VALUE,
              schema = @Schema(implementation = NodeResponses.Done.class)))
  NodeResponses.Done restartTasks(
      @PathVariable UUID id, @RequestBody(required = false) @Nullable RestartRequest body)
      throws InterruptedException {
    RestartRequest request = body == null ? new RestartRequest(null, null) : body;
    Allocation before = allocations.get(id).allocation();
    tasks.order(
        before,
        "restart",
        Map.of(
            "TaskName",
            RequestFields.text(request.taskName()),
            "AllTasks",
            Objects.equals(request.allTasks(), true)));
    restarts.await(before);
    return new NodeResponses.Done();
  }

  @Operation(summary = "Send a signal to one task of an allocation, or to all that run")
  @Allow(with = Capability.ALLOC_LIFECYCLE, in = In.ALLOCATION)
  @WriteMapping("/v1/client/allocation/{id}/signal")
  @ApiResponse(
      responseCode = "200",
      description = "The node has accepted the signal.",
      content =
          @Content(
              mediaType = APPLICATION_JSON_VALUE,
              schema = @Schema(implementation = NodeResponses.Done.class)))
  NodeResponses.Done signalTasks(@PathVariable UUID id, @RequestBody SignalRequest body)
      throws InterruptedException {
    tasks.order(
        allocations.get(id).allocation(),
        "signal",
        Map.of(
            "Task", RequestFields.text(body.task()), "Signal", RequestFields.text(body.signal())));
    return new NodeResponses.Done();
  }

  private void read(
      UUID id, String operation, Map<String, Object> parameters, HttpServletResponse response)
      throws InterruptedException {
    var target = new StringJoiner("&", "/v1/client/fs/%s/%s?".formatted(operation, id), "");
    parameters.forEach(
        (name, value) -> target.add(name + "=" + URLEncoder.encode(value.toString(), UTF_8)));
    proxy.forward(nodeOf(id), target.toString(), HttpRequest.newBuilder(), response);
  }

  private UUID nodeOf(UUID allocation) {
    return allocations.get(allocation).allocation().node();
  }
}
