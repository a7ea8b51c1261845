package dev.steppe.api.http.cluster;

import com.fasterxml.jackson.annotation.JsonProperty;
import dev.steppe.api.http.json.Wire;
import dev.steppe.api.http.query.Answers;
import dev.steppe.api.http.query.Scope;
import dev.steppe.api.store.Changes;
import dev.steppe.api.store.Topic;
import io.swagger.v3.oas.annotations.Operation;
import io.swagger.v3.oas.annotations.media.Content;
import io.swagger.v3.oas.annotations.media.Schema;
import io.swagger.v3.oas.annotations.responses.ApiResponse;
import io.swagger.v3.oas.annotations.tags.Tag;
import jakarta.servlet.http.HttpServletRequest;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import org.springframework.http.ResponseEntity;
import org.springframework.web.bind.annotation.GetMapping;
import org.springframework.web.bind.annotation.RestController;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.node.JsonNodeFactory;

/** Servers are equals that share a database, so the one that answers calls itself the leader. */
@RestController
@Tag(name = "Cluster")
class ServerController {
  private static final String VERSION =
      Objects.requireNonNullElse(
          ServerController.class.getPackage().getImplementationVersion(), "development");

  /** The server that answers. */
  @Wire
  record AgentSelf(
      @JsonProperty("member") MembersResponse.Member member,
      @JsonProperty("config") AgentConfig config) {}

  /** The settings that Nomad's CLI looks at. */
  @Wire
  record AgentConfig(String region, UiConfig ui) {}

  /** The CLI's hints would link to pages of Nomad's dashboard. */
  @Wire
  record UiConfig(@JsonProperty("ShowCLIHints") boolean showCliHints) {}

  /** Whether the server can do its work. */
  @Wire
  record AgentHealth(@JsonProperty("server") RoleHealth server) {}

  /** A server that cannot reach its database answers 503 instead. */
  @Wire
  record RoleHealth(@JsonProperty("ok") boolean ok, @JsonProperty("message") String message) {}

  private final Changes changes;

  ServerController(Changes changes) {
    this.changes = changes;
  }

  @Operation(summary = "List the server that answers, as the only member")
  @GetMapping("/v1/agent/members")
  MembersResponse listMembers(HttpServletRequest request) {
    MembersResponse.Member self = member(request);
    return new MembersResponse(self.name(), Scope.REGION, List.of(self));
  }

  @Operation(summary = "Describe the server that answers")
  @GetMapping("/v1/agent/self")
  AgentSelf getSelf(HttpServletRequest request) {
    return new AgentSelf(member(request), new AgentConfig(Scope.REGION, new UiConfig(false)));
  }

  @Operation(summary = "Check that the server reaches its database")
  @GetMapping("/v1/agent/health")
  ResponseEntity<AgentHealth> getHealth() {
    return Answers.at(changes.index(Topic.JOBS), new AgentHealth(new RoleHealth(true, "ok")));
  }

  // As a tree, because Spring would send a String without its quotes.
  @Operation(summary = "Read the address of the server that answers")
  @ApiResponse(responseCode = "200", content = @Content(schema = @Schema(type = "string")))
  @GetMapping("/v1/status/leader")
  JsonNode getLeader(HttpServletRequest request, Scope scope) {
    return JsonNodeFactory.instance.stringNode(address(request));
  }

  @Operation(summary = "List the address of the server that answers")
  @GetMapping("/v1/status/peers")
  List<String> listPeers(HttpServletRequest request, Scope scope) {
    return List.of(address(request));
  }

  @Operation(summary = "List regions")
  @GetMapping("/v1/regions")
  List<String> listRegions() {
    return List.of(Scope.REGION);
  }

  private static MembersResponse.Member member(HttpServletRequest request) {
    int port = request.getLocalPort();
    return new MembersResponse.Member(
        "steppe-%d.%s".formatted(port, Scope.REGION),
        request.getLocalAddr(),
        port,
        "alive",
        Map.of(
            "role",
            "steppe",
            "region",
            Scope.REGION,
            "build",
            VERSION,
            "port",
            Integer.toString(port)));
  }

  private static String address(HttpServletRequest request) {
    String host = request.getLocalAddr();
    return (host.contains(":") ? "[" + host + "]" : host) + ":" + request.getLocalPort();
  }
}
