package dev.steppe.e2e.soak;

import static dev.steppe.e2e.harness.Waiting.eventually;
import static org.assertj.core.api.Assertions.assertThat;

import dev.steppe.e2e.harness.Cluster;
import dev.steppe.testing.ConsulUser;
import dev.steppe.testing.HealthWatcher;
import dev.steppe.testing.HealthWatcher.Instance;
import dev.steppe.wire.deployment.DeploymentView;
import dev.steppe.wire.deployment.PromoteRequest;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.Set;
import java.util.function.BiConsumer;
import java.util.function.Consumer;
import tools.jackson.databind.JsonNode;

/** One running job, what is done to it, and what Consul must show as a result. */
final class SoakedJob implements AutoCloseable {
  /** The two ways in which someone else sets an instance's tags. */
  interface Route extends BiConsumer<String, List<String>> {}

  private final Cluster cluster;
  private final ConsulUser consul;
  private final JobFile file;
  private final Random random;
  private final HealthWatcher watcher;
  private final FlapChecker checker;
  private boolean settled;
  private boolean promoting;
  private int outsideTags;

  /** Runs the job, and watches it from the moment it is healthy. */
  SoakedJob(Cluster cluster, JobFile file, Random random) {
    this.cluster = cluster;
    this.file = file;
    this.random = random;
    consul = new ConsulUser(cluster.consul());
    submit();
    eventually()
        .until(() -> instances().stream().filter(FlapChecker::passes).count() == file.count);
    watcher = consul.watch(file.name);
    checker = new FlapChecker(watcher::answers, file.count);
  }

  String name() {
    return file.name;
  }

  void resubmit() {
    int version = version();
    submit();
    assertThat(version()).as("the version after a resubmit").isEqualTo(version);
  }

  /** Does not wait for the edit to land. Half of the time, nor for whatever came before it. */
  void edit(Consumer<JobFile> edit) {
    if (random.nextBoolean() || promoting) {
      settle();
    }
    edit.accept(file);
    submit();
    settled = false;
  }

  /** Makes an edit, and returns as soon as the first instance shows it. */
  void editHalfway(Consumer<JobFile> edit) {
    settle();
    int before = answers();
    edit(edit);
    eventually().until(() -> answers() > before);
  }

  /** Replaces every instance by a canary, of which one is given an outside tag first. */
  void promote(Route route) {
    settle();
    List<String> old = ids();
    file.newRelease();
    submit();
    eventually()
        .untilAsserted(() -> {
          checker.check();
          assertThat(deployment().jobVersion()).isEqualTo(version());
          assertThat(deployment().taskGroups().get("app").healthyAllocs()).isEqualTo(file.count);
          assertThat(watcher.latest()).hasSize(2 * file.count).allMatch(FlapChecker::passes);
        });
    Instance canary = pick(instances().stream().filter(one -> !old.contains(one.id())).toList());
    assertThat(canary.tags()).containsExactly("canary");
    setTag(canary, "outside-" + ++outsideTags, true, route);
    old.forEach(checker::retire);
    cluster.api().deployments().promote(deployment().id(), new PromoteRequest(true, null));
    promoting = true;
  }

  /**
   * Adds a tag, or removes one of the job's or of others'. Consul has no compare-and-set, so this
   * must not coincide with a write of Steppe's to the same instance: settle first.
   */
  void editTagsFromOutside(Route route) {
    Instance instance = pick(instances());
    List<String> tags = instance.tags().stream().sorted().toList();
    if (random.nextInt(8) < tags.size()) {
      setTag(instance, pick(tags), false, route);
    } else {
      setTag(instance, "outside-" + ++outsideTags, true, route);
    }
  }

  /** For when no worker runs, so that no write can coincide, even in the middle of a rollout. */
  void addTagFromOutside(Route route) {
    setTag(pick(instances()), "outside-" + ++outsideTags, true, route);
  }

  /** Waits until the catalog, the agent and Steppe's API all show just what they should. */
  void settle() {
    if (!settled) {
      eventually().untilAsserted(this::assertSettled);
    }
    settled = true;
    promoting = false;
  }

  /** Throws if a watcher of the service has seen any harm. */
  int answers() {
    return checker.check();
  }

  JsonNode status() {
    return cluster.get("/v1/steppe/service/" + file.name + "?writes=30");
  }

  void assertSettled() {
    checker.check();
    assertThat(watcher.latest()).hasSize(file.count).allSatisfy(this::assertAsInTheFile);
    assertThat(deployment().status()).isEqualTo("successful");
    int version = version();
    assertThat(cluster.allocations(file.name, "running"))
        .hasSize(file.count)
        .allMatch(allocation -> allocation.jobVersion() == version);
    assertThat(status().path("Instances")).hasSize(file.count).allSatisfy(this::assertTagsTold);
  }

  private void assertAsInTheFile(Instance instance) {
    Set<String> tags = checker.edited(instance.id(), file.tags());
    assertThat(instance.tags()).containsExactlyInAnyOrderElementsOf(tags);
    assertThat(instance.meta()).isEqualTo(file.meta());
    assertThat(instance.checks()).containsOnlyKeys(file.checkNames());
    assertThat(texts(consul.get("/v1/agent/service/" + instance.id()).path("Tags")))
        .containsExactlyInAnyOrderElementsOf(tags);
  }

  private void assertTagsTold(JsonNode instance) {
    String id = instance.path("ID").asString();
    assertThat(texts(instance.path("Tags")))
        .containsExactlyInAnyOrderElementsOf(checker.edited(id, file.tags()));
    assertThat(texts(instance.path("OutsideTags")))
        .containsExactlyInAnyOrderElementsOf(checker.edited(id, List.of()));
    assertThat(instance.path("Waiting")).isEmpty();
    assertThat(instance.path("Errors")).isEmpty();
  }

  private void setTag(Instance instance, String tag, boolean present, Route route) {
    var tags = new ArrayList<>(instance.tags());
    tags.remove(tag);
    if (present) {
      tags.add(tag);
    }
    checker.expect(instance.id(), tag, present);
    route.accept(instance.id(), tags);
    settled = false;
  }

  private List<Instance> instances() {
    return consul.instances(file.name);
  }

  private List<String> ids() {
    return instances().stream().map(Instance::id).toList();
  }

  private <T> T pick(List<T> choices) {
    return choices.get((int) (random.nextDouble() * choices.size()));
  }

  private int version() {
    return cluster.get("/v1/job/" + file.name).path("Version").asInt();
  }

  private DeploymentView deployment() {
    return cluster.api().jobs().latestDeployment(file.name).get();
  }

  private void submit() {
    JsonNode job =
        cluster.put("/v1/jobs/parse", Map.of("JobHCL", file.text(), "Canonicalize", true));
    cluster.put("/v1/jobs", Map.of("Job", job));
  }

  private static List<String> texts(JsonNode array) {
    return array.valueStream().map(JsonNode::asString).toList();
  }

  @Override
  public void close() {
    watcher.close();
  }
}
