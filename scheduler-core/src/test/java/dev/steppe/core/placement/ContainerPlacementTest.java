package dev.steppe.core.placement;

import static dev.steppe.core.placement.Machine.machine;
import static org.assertj.core.api.Assertions.assertThat;

import dev.steppe.core.cluster.Allocation;
import dev.steppe.core.cluster.Grant.BoundPort;
import dev.steppe.core.cluster.NodeFeatures;
import dev.steppe.core.cluster.NodeNetworks;
import dev.steppe.core.cluster.Report;
import dev.steppe.core.environment.Environment;
import dev.steppe.core.service.Placed;
import dev.steppe.core.service.Services;
import dev.steppe.jobspec.connect.ConnectExpansion;
import dev.steppe.jobspec.diff.JobDiff;
import dev.steppe.jobspec.job.Copy;
import dev.steppe.jobspec.job.Effect;
import dev.steppe.jobspec.job.Job;
import dev.steppe.jobspec.read.JobReader;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class ContainerPlacementTest {
  private static final String MESH =
      """
      network { mode = 'bridge' }
      service {
        name = 'shop'; port = 80
        connect {; sidecar_service {; proxy {; upstreams {; destination_name = 'stock-db'; local_bind_port = 7001;};};};}
        check {; name = 'up'; type = 'http'; path = '/'; interval = '5s'; timeout = '1s'; expose = true;}
      }
      """;

  private final Machine plain = machine("plain").withDocker();

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      quoteCharacter = '`',
      textBlock =
          """
          privileged = true                       | privileged.enabled      | true    | privileged needs "privileged"
          security_opt = ['seccomp=unconfined']   | privileged.enabled      | true    | security_opt needs "privileged"
          volumes = ['/etc:/x']                   | volumes.enabled         | true    | volumes needs "volumes"
          mount {; source = 'db'; target = '/x';} | volumes.enabled         | true    | mount needs "volumes"
          network_mode = 'host'                   | host_network.enabled    | true    | network_mode needs "host-network"
          pid_mode = 'host'                       | host_namespaces.enabled | true    | pid_mode needs "host-namespaces"
          devices = [{ host_path = '/dev/fuse' }] | devices.enabled         | true    | devices needs "devices"
          runtime = 'nvidia'                      | runtimes.enabled        | true    | runtime needs "runtimes"
          cap_add = ['cap_net_raw']               | caps                    | NET_RAW | cap_add needs "NET_RAW"
          """)
  void onlyANodeThatConsentsIsChosenAndTheOthersSayWhy(
      String config, String attribute, String value, String why) {
    Job job = job(task("t", config, ""));
    Machine willing =
        machine("willing").withDocker().attribute("driver.docker." + attribute, value);

    assertThat(new TestFleet(plain, willing).nodesFor(job)).containsExactly("willing");
    assertThat(obstacles(job, plain)).singleElement().asString().contains(why);
  }

  @Test
  void theTasksOwnFoldersAndTheUsualCapabilitiesNeedNoConsent() {
    Job job =
        job(
            task(
                "t",
                "volumes = ['local/a:/a']; cap_add = ['chown']; mount {; type = 'tmpfs'; target = '/t';}",
                ""));

    assertThat(obstacles(job, plain)).isEmpty();
  }

  @Test
  void aBridgeNeedsDockerWhateverRunsInIt() {
    assertThat(obstacles(TestFleet.job("network { mode = \"bridge\" }"), machine("bare")))
        .containsExactly("missing drivers: docker is not installed");
  }

  @Test
  void aGroupGoesOnlyWhereItsCniNetworkIsReadyAndTheOthersSayWhy() {
    Job job = TestFleet.job("network { mode = \"cni/lan\" }");
    Machine ready = upgraded("ready").attribute(NodeNetworks.CNI + "lan", NodeNetworks.READY);
    Machine broken =
        upgraded("broken").attribute(NodeNetworks.CNI + "lan", "its file lists no plugins");

    assertThat(new TestFleet(broken, ready).nodesFor(job)).containsExactly("ready");
    assertThat(obstacles(job, broken))
        .containsExactly("missing CNI network \"lan\": its file lists no plugins");
    assertThat(obstacles(job, upgraded("bare")))
        .containsExactly(
            "missing CNI network \"lan\": no file in the node's cni.config-dir has it");
  }

  @Test
  void podmanMakesItsOwnGroupsBridgeAndHasItsOwnConsents() {
    Job job =
        job(
            "network { mode = 'bridge' };"
                + task("t", "privileged = true", "").replace("docker", "podman"));

    assertThat(obstacles(job, machine("bare")))
        .filteredOn(why -> why.startsWith("missing"))
        .containsExactly("missing drivers: podman is not installed");
    assertThat(obstacles(job, plain.attribute("driver.docker.privileged.enabled", "true")))
        .contains("podman consent: privileged needs \"privileged\" in the node's podman.allow");
  }

  @Test
  void aPortIsBoundOnTheHostNetworkThatItNames() {
    Job job = job("network {; port 'a' { host_network = 'vpn' };};" + task("t", "", ""));
    Machine joined =
        machine("joined").withDocker().attribute(NodeNetworks.HOST_NETWORK + "vpn", "10.8.0.1");

    assertThat(ports(new TestFleet(plain, joined).run(job).getFirst()))
        .extracting(BoundPort::address)
        .containsExactly("10.8.0.1");
    assertThat(obstacles(job, plain))
        .containsExactly("missing host network \"vpn\": port a needs it");
  }

  @Test
  void eachTaskHasItsOwnPortOfALabelAndSeesTheOthers() {
    String block =
        "resources {; network {; mbits = 10; port 'http' {};};}; service {; name = '${TASK}'; port = 'http';}";
    Job job = job(task("a", "port_map { http = 8080 }", block) + task("b", "", block));
    Allocation placed = new TestFleet(plain).run(job).getFirst();
    int a = ports(placed).get(0).value();
    int b = ports(placed).get(1).value();

    assertThat(a).isNotEqualTo(b);
    assertThat(variables(job, placed, "a"))
        .containsEntry("NOMAD_PORT_http", "8080")
        .containsEntry("NOMAD_HOST_PORT_http", "" + a)
        .containsEntry("NOMAD_ADDR_http", "127.0.0.1:" + a)
        .containsEntry("NOMAD_ADDR_b_http", "127.0.0.1:" + b);
    assertThat(variables(job, placed, "b")).containsEntry("NOMAD_PORT_http", "" + b);
    assertThat(endpoints(job, placed, Map.of()))
        .containsExactly("a 127.0.0.1:" + a, "b 127.0.0.1:" + b);
  }

  @Test
  void anAddressModeChoosesBetweenTheNodeAndTheContainer() {
    String ports = "port 'p' {; static = 81; to = 80;}";
    String service = "service {; name = '%1$s'; port = 'p'; address_mode = '%1$s';};";
    Job bridged =
        job(
            "network {; mode = 'bridge'; "
                + ports
                + ";};"
                + service.formatted("alloc")
                + service.formatted("auto")
                + task("t", "", ""));
    String own =
        service.formatted("auto") + service.formatted("driver") + service.formatted("host");
    Job usual = job("network {;" + ports + ";};" + task("t", "", own));
    Job routed = job("network {;" + ports + ";};" + task("t", "network_mode = 'lan'", own));

    assertThat(List.of(bridged, usual, routed))
        .map(job ->
            endpoints(job, new TestFleet(plain).run(job).getFirst(), Map.of("t", "172.17.0.2")))
        .containsExactly(
            List.of("alloc 172.17.0.2:80", "auto 127.0.0.1:81"),
            List.of("auto 127.0.0.1:81", "driver 172.17.0.2:80", "host 127.0.0.1:81"),
            List.of("auto 172.17.0.2:80", "driver 172.17.0.2:80", "host 127.0.0.1:81"));
  }

  @Test
  void aProxyOnALoopbackNodeListensWhereOtherContainersCanReachIt() {
    Job job = job(MESH + task("t", "", ""));
    Allocation placed =
        new TestFleet(plain.attribute(NodeNetworks.BRIDGE_ADDRESS, "172.17.0.1"))
            .run(job)
            .getFirst();

    assertThat(ports(placed))
        .extracting(BoundPort::address)
        .containsExactly("172.17.0.1", "127.0.0.1");
    assertThat(variables(job, placed, "t"))
        .containsEntry("NOMAD_UPSTREAM_ADDR_stock_db", "127.0.0.1:7001")
        .containsEntry("NOMAD_UPSTREAM_IP_stock_db", "127.0.0.1")
        .containsEntry("NOMAD_UPSTREAM_PORT_stock_db", "7001");
  }

  @ParameterizedTest
  @CsvSource({"name = 'shop', name = 'store'", "name = 'up', name = 'ready'"})
  void aRenameThatNeedsAnotherPortReplacesTheAllocation(String before, String after) {
    String group = MESH + task("t", "", "");

    assertThat(JobDiff.between(written(group), written(group.replace(before, after))).changes())
        .anyMatch(change -> change.effect() == Effect.REPLACE);
  }

  @Test
  void anExposedChecksPathChangesInPlace() {
    String group = MESH + task("t", "", "");

    assertThat(JobDiff.between(written(group), written(group.replace("'/'", "'/up'"))).changes())
        .singleElement()
        .matches(change -> change.effect() == Effect.HEALTH_GATED);
  }

  private static String task(String name, String config, String rest) {
    return "task '%s' {; driver = 'docker'; config {; image = 'x'; %s;}; %s;};"
        .formatted(name, config, rest);
  }

  private static Job job(String group) {
    return ConnectExpansion.expand(written(group));
  }

  private static Job written(String group) {
    return JobReader.read(
        ("job 'j' {; group 'g' {;" + group + ";};}").replace('\'', '"').replace(';', '\n'));
  }

  private static List<String> obstacles(Job job, Machine machine) {
    return new NodeFilter(job, job.groups().getFirst(), Set.of())
        .againstNewcomers(machine.node()).stream().map(Obstacle::describe).toList();
  }

  private static List<BoundPort> ports(Allocation allocation) {
    return allocation.intent().grant().ports();
  }

  private Map<String, String> variables(Job job, Allocation allocation, String task) {
    return Environment.ofTask(
            job, allocation, plain.node(), job.groups().getFirst().task(task).orElseThrow())
        .variables();
  }

  private List<String> endpoints(Job job, Allocation allocation, Map<String, String> addresses) {
    Allocation reported =
        allocation.withReport(Copy.with(Report.NONE, Report::addresses, addresses));
    return Services.of(Placed.CLUSTER, job, reported, plain.node()).stream()
        .map(instance -> instance.name() + " " + instance.address() + ":" + instance.port())
        .sorted()
        .toList();
  }

  private static Machine upgraded(String name) {
    Machine machine = machine(name);
    NodeFeatures.announced().forEach(machine::attribute);
    return machine;
  }
}
