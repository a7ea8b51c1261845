package dev.steppe.api.server;

import com.fasterxml.jackson.annotation.JsonProperty;
import dev.steppe.api.platform.auth.Allow;
import dev.steppe.api.platform.auth.Who;
import dev.steppe.api.platform.db.Troubles;
import dev.steppe.api.platform.watch.Topic;
import dev.steppe.api.platform.watch.Topics;
import dev.steppe.api.platform.web.NamespaceScope;
import dev.steppe.api.platform.web.Responses;
import dev.steppe.wire.cluster.AgentHealth;
import dev.steppe.wire.cluster.MembersResponse;
import dev.steppe.wire.json.Wire;
import io.swagger.v3.oas.annotations.Operation;
import io.swagger.v3.oas.annotations.media.Content;
import io.swagger.v3.oas.annotations.media.Schema;
import io.swagger.v3.oas.annotations.responses.ApiResponse;
import io.swagger.v3.oas.annotations.tags.Tag;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import org.springframework.http.ResponseEntity;
import org.springframework.web.bind.annotation.GetMapping;
import org.springframework.web.bind.annotation.RestController;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.node.JsonNodeFactory;

/** Servers are equals that share a database, so the one that answers calls itself the leader. */
@RestController
@Tag(name = "Cluster")
class ServerController {

  /** The server that answers. */
  @Wire
  record AgentSelf(
      @JsonProperty("member") MembersResponse.Member member,
      @JsonProperty("config") AgentConfig config,
      @JsonProperty("stats") Map<String, Map<String, String>> stats) {}

  /** The settings that Nomad's CLI looks at. */
  @Wire
  record AgentConfig(String region, UiConfig ui) {}

  /** The CLI's hints would link to pages of Nomad's dashboard. */
  @Wire
  record UiConfig(@JsonProperty("ShowCLIHints") boolean showCliHints) {}

  private final Topics topics;
  private final LocalServer self;
  private final Members members;
  private final Troubles troubles;

  ServerController(Topics topics, LocalServer self, Members members, Troubles troubles) {
    this.troubles = troubles;
    this.self = self;
    this.members = members;
    this.topics = topics;
  }

  @Operation(summary = "List the servers")
  @Allow(Who.NODE_READERS)
  @GetMapping("/v1/agent/members")
  MembersResponse listMembers() {
    return new MembersResponse(
        view(self.member()).name(),
        NamespaceScope.REGION,
        members.list().stream().map(ServerController::view).toList());
  }

  @Operation(summary = "Describe the server that answers")
  @Allow(Who.AGENT_READERS)
  @GetMapping("/v1/agent/self")
  AgentSelf getSelf() {
    return new AgentSelf(
        view(self.member()), new AgentConfig(NamespaceScope.REGION, new UiConfig(false)), stats());
  }

  /** What {@code nomad agent-info} prints. */
  private Map<String, Map<String, String>> stats() {
    Runtime runtime = Runtime.getRuntime();
    String trouble = troubles.describe();
    return Map.of(
        "steppe",
            Map.of(
                "server",
                "true",
                "version",
                self.member().version(),
                "address",
                self.address().toString(),
                "health",
                trouble.isEmpty() ? "ok" : trouble,
                "live_servers",
                Long.toString(members.list().stream().filter(Member::alive).count())),
        "runtime",
            Map.of(
                "version",
                "java " + Runtime.version(),
                "arch",
                System.getProperty("os.arch"),
                "kernel.name",
                System.getProperty("os.name").toLowerCase(Locale.ROOT),
                "cpu_count",
                Integer.toString(runtime.availableProcessors()),
                "heap_bytes",
                Long.toString(runtime.totalMemory() - runtime.freeMemory())));
  }

  @Operation(summary = "Check that the server reaches its database")
  @Allow(Who.ANYONE)
  @GetMapping("/v1/agent/health")
  ResponseEntity<AgentHealth> getHealth() {
    // Still 200, or a load balancer would keep out the nodes and the operator that recovery needs.
    String trouble = troubles.describe();
    return Responses.at(
        topics.index(Topic.JOBS),
        new AgentHealth(
            new AgentHealth.RoleHealth(trouble.isEmpty(), trouble.isEmpty() ? "ok" : trouble)));
  }

  // As a tree, because Spring would send a String without its quotes.
  @Operation(summary = "Read the address of the server that answers")
  @ApiResponse(responseCode = "200", content = @Content(schema = @Schema(type = "string")))
  @Allow(Who.ANYONE)
  @GetMapping("/v1/status/leader")
  JsonNode getLeader(NamespaceScope scope) {
    return JsonNodeFactory.instance.stringNode(self.member().authority());
  }

  @Operation(summary = "List the addresses of the live servers")
  @Allow(Who.ANYONE)
  @GetMapping("/v1/status/peers")
  List<String> listPeers(NamespaceScope scope) {
    return members.list().stream().filter(Member::alive).map(Member::authority).toList();
  }

  @Operation(summary = "List regions")
  @Allow(Who.ANYONE)
  @GetMapping("/v1/regions")
  List<String> listRegions() {
    return List.of(NamespaceScope.REGION);
  }

  private static MembersResponse.Member view(Member member) {
    return new MembersResponse.Member(
        member.name(),
        member.host(),
        member.port(),
        member.alive() ? "alive" : "failed",
        Map.ofEntries(
            Map.entry("role", "steppe"),
            Map.entry("region", NamespaceScope.REGION),
            Map.entry("build", member.version()),
            Map.entry("port", Integer.toString(member.port()))));
  }
}
