package dev.steppe.api.platform.auth;

import static dev.steppe.api.platform.auth.Secured.ROOT;
import static dev.steppe.api.platform.auth.Secured.SERVER;
import static java.time.Duration.ofMinutes;
import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import dev.steppe.api.allocation.AssignedAllocation;
import dev.steppe.api.node.NodeWriter;
import dev.steppe.api.node.Nodes;
import dev.steppe.api.platform.db.Commits;
import dev.steppe.api.storage.Attachments;
import dev.steppe.api.testing.TestNode;
import dev.steppe.api.volume.VolumeStore;
import dev.steppe.core.cluster.Node;
import dev.steppe.core.cluster.NodeFeatures;
import dev.steppe.core.cluster.NodeProfile;
import dev.steppe.core.cluster.PluginInstance;
import dev.steppe.core.cluster.Report;
import dev.steppe.core.volume.CsiVolume;
import dev.steppe.core.volume.VolumeAccess;
import dev.steppe.jobspec.job.AccessMode;
import dev.steppe.jobspec.job.Copy;
import dev.steppe.wire.protocol.VolumeCalls.ClaimRef;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.UUID;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.Executors;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** Who may use volumes: tokens by their capabilities, and nodes by their claims. */
class VolumeAccessTest {
  private static final String CSI_VOLUME =
      "volume \"v\" {\ntype = \"csi\"\nsource = \"db\"\naccess_mode = \"single-node-writer\"\nattachment_mode = \"file-system\"\n}";

  private final String team = Secured.newNamespace();

  private Secured holding(String namespaceRule, String more) {
    return Secured.holding(
        Secured.unique("volumes"),
        "namespace '%s' { %s }\n%s".formatted(team, namespaceRule, more));
  }

  @Test
  void aJobNeedsLeaveToMountAndMoreToBeAPlugin() {
    var mounting = Secured.request(Secured.file(team, CSI_VOLUME, "one"));
    var plugin =
        Secured.request(
            Secured.file(team, "", "one")
                .replace("env {", "csi_plugin {\nid = \"p\"\ntype = \"node\"\n}\nenv {"));
    Secured writer = holding("policy = 'write'", "plugin { policy = 'read' }");

    holding("capabilities = ['submit-job']", "plugin { policy = 'read' }")
        .put("/v1/jobs", mounting)
        .isRefused(403, "csi-mount-volume");
    holding("policy = 'write'", "plugin { policy = 'list' }")
        .put("/v1/jobs", mounting)
        .isRefused(403, "plugin:read");
    writer.put("/v1/jobs", mounting).json();
    writer.put("/v1/jobs", plugin).isRefused(403, "csi-register-plugin");
    holding("capabilities = ['submit-job', 'csi-register-plugin']", "")
        .put("/v1/jobs", plugin)
        .json();
  }

  @Test
  void aWriterMayNotOfferANodesOwnPathsNorReachAnotherNamespace() {
    Secured writer = holding("policy = 'write'", "plugin { policy = 'read' }");

    writer
        .put(
            "/v1/volume/host/register",
            Map.of("Volume", Map.of("Namespace", team, "Name", "etc", "HostPath", "/etc")))
        .isRefused(403, "host-volume-register");
    writer
        .put(
            "/v1/volume/host/create?namespace=" + team,
            Map.of("Volume", Map.of("Namespace", "default", "Name", "a")))
        .isRefused(403, "host-volume-create");
    writer
        .put(
            "/v1/volume/csi/db?namespace=" + team,
            Map.of("Volumes", List.of(Map.of("Namespace", "default", "ID", "db"))))
        .isRefused(403, "csi-write-volume");
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      quoteCharacter = '`',
      textBlock =
          """
          "Name": "../x", "PluginID": "mkdir"                           | Invalid name
          "Name": "a", "PluginID": "lvm"                                | plugin "lvm" is not supported
          "Name": "a", "PluginID": "mkdir", "Parameters": {"mode": "9"} | parameter "mode" is invalid
          "Name": "a", "PluginID": "mkdir", "Parameters": {"path": "/"} | parameter "path" is invalid
          "Name": "a", "PluginID": "mkdir", "HostPath": "/etc"          | only for `volume register`
          "Name": "a", "PluginID": "mkdir", "RequestedCapacityMinBytes": 1 | nothing limits a folder's size
          "Name": "a", "PluginID": "mkdir", "Constraints": [{"Operand": "~"}] | Invalid operator "~"
          "Name": "a", "PluginID": "mkdir", "Constraints": [{"Operand": "regexp", "RTarget": "("}] | not a regular expression
          "Name": "a", "PluginID": "mkdir", "NodePool": "nowhere"       | No ready node
          """)
  void aBadHostVolumeIsRefusedAndLeavesNothing(String fields, String message) {
    ROOT.put(
            "/v1/volume/host/create?namespace=" + team,
            Secured.JSON.readTree("{\"Volume\": {%s}}".formatted(fields)))
        .isRefused(400, message);

    assertThat(ROOT.get("/v1/volumes?type=host&namespace=" + team).json()).isEmpty();
  }

  @Test
  void aNodeGetsAVolumeOnlyByItsOwnClaimAndOnceTheLastHolderHasLetGo() {
    TestNode node = nodeWithVolume();
    Attachments attachments = SERVER.bean(Attachments.class);
    String volume = "/v1/volume/csi/db?namespace=" + team;

    ROOT.put("/v1/jobs", Secured.request(Secured.file(team, CSI_VOLUME, "one"))).json();
    AssignedAllocation first = node.work().getFirst();
    var firstClaim = new ClaimRef(first.stored().id(), "v");
    assertThat(claimStates()).containsExactly("claimed");
    assertThat(attachments.attach(UUID.randomUUID(), firstClaim).problem().message())
        .contains("no claim");
    assertThat(attachments.attach(node.id(), firstClaim).problem()).isNull();
    // Nobody told this node to run a plugin.
    ROOT.get("/v1/plugin/csi/p").isRefused(404, "plugin not found");

    ROOT.put("/v1/jobs", Secured.request(Secured.file(team, CSI_VOLUME, "two"))).json();
    node.report(first, Report.Status.COMPLETE);
    var secondClaim = new ClaimRef(node.work().getFirst().stored().id(), "v");
    assertThat(attachments.attach(node.id(), secondClaim).problem().message())
        .contains("has yet to give it back");
    ROOT.delete(volume + "&force=true").isRefused(409, "in use");

    lose(node);
    await().atMost(ofMinutes(1)).until(() -> claimStates().isEmpty());
  }

  @Test
  void aPurgedJobLeavesNoClaimOnceItsNodeIsDown() {
    TestNode node = nodeWithVolume();
    ROOT.put("/v1/jobs", Secured.request(Secured.file(team, CSI_VOLUME, "one"))).json();
    var claim = new ClaimRef(node.work().getFirst().stored().id(), "v");
    assertThat(SERVER.bean(Attachments.class).attach(node.id(), claim).problem()).isNull();

    ROOT.delete("/v1/job/web?purge=true&namespace=" + team).json();
    assertThat(claimStates()).containsExactly("in-use");

    lose(node);
    await().atMost(ofMinutes(1)).until(() -> claimStates().isEmpty());
  }

  @Test
  void ofManyJobsThatRaceForASingleWriterVolumeOneIsPlaced() {
    List<TestNode> nodes = List.of(nodeWithVolume(), nodeWithVolume(), nodeWithVolume());

    try (var threads = Executors.newVirtualThreadPerTaskExecutor()) {
      IntStream.range(0, 12)
          .mapToObj(n ->
              Secured.request(
                  Secured.file(team, CSI_VOLUME, "one").replace("\"web\"", "\"web" + n + "\"")))
          .map(job -> CompletableFuture.runAsync(() -> ROOT.put("/v1/jobs", job).json(), threads))
          .toList()
          .forEach(CompletableFuture::join);
    }

    assertThat(nodes).flatMap(TestNode::work).hasSize(1);
    assertThat(claimStates()).containsExactly("claimed");
  }

  private List<String> claimStates() {
    return ROOT.get("/v1/volume/csi/db?namespace=" + team)
        .json()
        .path("Claims")
        .findValuesAsString("State");
  }

  /** A node that can mount the team's volume "db". */
  private TestNode nodeWithVolume() {
    TestNode node = Secured.node(team);
    Commits commits = SERVER.bean(Commits.class);
    var mounter =
        new PluginInstance(
            "p",
            UUID.randomUUID(),
            "t",
            "",
            "",
            "",
            null,
            new PluginInstance.NodeService("n", 0, Map.of(), false));
    var order = new CsiVolume.Order(0, 0, Map.of(), List.of(), List.of(), "", "");
    commits.run(commit -> {
      Node known = SERVER.bean(Nodes.class).get(node.id()).node();
      Map<String, String> attributes = new HashMap<>(known.profile().attributes());
      attributes.putAll(NodeFeatures.announced());
      SERVER
          .bean(NodeWriter.class)
          .write(
              commit,
              known.withProfile(
                  Copy.with(
                      Copy.with(known.profile(), NodeProfile::plugins, List.of(mounter)),
                      NodeProfile::attributes,
                      attributes)),
              null);
      SERVER
          .bean(VolumeStore.class)
          .save(
              commit,
              new CsiVolume(
                  team,
                  "db",
                  "db",
                  "p",
                  "x",
                  List.of(new VolumeAccess(AccessMode.SINGLE_NODE_WRITER, false)),
                  "",
                  Map.of(),
                  order,
                  0,
                  List.of(),
                  false,
                  false,
                  false));
    });
    return node;
  }

  private static void lose(TestNode node) {
    SERVER
        .bean(Commits.class)
        .run(commit ->
            SERVER
                .bean(NodeWriter.class)
                .write(
                    commit,
                    SERVER
                        .bean(Nodes.class)
                        .get(node.id())
                        .node()
                        .withStatus(Node.Status.DOWN, commit.now()),
                    null));
  }
}
