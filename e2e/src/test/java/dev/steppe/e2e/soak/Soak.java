package dev.steppe.e2e.soak;

import dev.steppe.e2e.harness.Program;
import dev.steppe.e2e.harness.RolesApart;
import dev.steppe.e2e.soak.SoakedJob.Route;
import dev.steppe.testing.ConsulUser;
import dev.steppe.testing.TestConsul;
import dev.steppe.testing.TestServices;
import java.time.LocalTime;
import java.time.ZoneId;
import java.util.ArrayList;
import java.util.EnumMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.function.Consumer;
import java.util.function.Supplier;

/** Harmless operations in a seeded order, on a cluster of real processes and a real Consul. */
public final class Soak implements AutoCloseable {
  /**
   * Minutes after a check's output changes, an agent sends the check to the catalog, and its own
   * tags with it. That can undo a catalog edit before anyone has read it, with or without Steppe.
   */
  private static final String NO_OUTPUT_SYNC = "check_update_interval = \"1000h\"";

  private static final List<Consumer<JobFile>> VISIBLE_EDITS =
      List.of(JobFile::editTags, JobFile::editCheck, JobFile::renameCheck);

  private final TestConsul consul = TestServices.newConsul(NO_OUTPUT_SYNC);
  private final ConsulUser outsider = new ConsulUser(consul.address());

  // So long that a node's restart is within it however busy the machine.
  private final RolesApart cluster =
      RolesApart.using(consul.address()).withVariable("STEPPE_NODES_HEARTBEATTTL", "10m");

  private final Role server = new Role(cluster::startServer);
  private final Role agent;

  /** The role that runs the sync loop: a worker, or the agent. */
  private final Role worker;

  private final List<SoakedJob> jobs = new ArrayList<>();
  private final long seed;
  private final Random random;

  private static final class Role {
    private final Supplier<Program> starter;
    private Program program;

    Role(Supplier<Program> starter) {
      this.starter = starter;
      start();
    }

    void start() {
      program = starter.get();
    }
  }

  public Soak(long seed, boolean loopInAgent) {
    Role apart = loopInAgent ? null : new Role(cluster::startSync);
    agent = new Role(() -> cluster.startAgent("soaked", loopInAgent));
    worker = loopInAgent ? agent : apart;
    this.seed = seed;
    random = new Random(seed);
  }

  /** Throws at the first harm that a watcher sees. Otherwise, says what was done. */
  public String run(int operations) {
    startJob("pair", 2, false);
    startJob("in-task", 2, true);
    startJob("single", 1, false);
    Map<Operation, Integer> done = new EnumMap<>(Operation.class);
    int number = 0;
    try {
      for (Operation operation : Operation.shuffled(operations, random)) {
        SoakedJob job = jobs.get(random.nextInt(jobs.size()));
        System.out.printf(
            "%tT %d/%d %s %s%n",
            LocalTime.now(ZoneId.systemDefault()), ++number, operations, operation, job.name());
        perform(operation, job);
        jobs.forEach(SoakedJob::answers);
        done.merge(operation, 1, Integer::sum);
      }
      jobs.forEach(SoakedJob::settle);
      jobs.forEach(SoakedJob::assertSettled);
    } catch (RuntimeException | AssertionError e) {
      describeCluster();
      throw new AssertionError("Seed %d failed at operation %d".formatted(seed, number), e);
    }
    return "Seed %d: no flap and no lost tag in %d answers from Consul, after %s"
        .formatted(seed, jobs.stream().mapToInt(SoakedJob::answers).sum(), done);
  }

  private void startJob(String name, int count, boolean serviceInTask) {
    jobs.add(new SoakedJob(cluster, new JobFile(name, count, serviceInTask, fork()), fork()));
  }

  // What one part draws must not shift the choices of the others.
  private Random fork() {
    return new Random(random.nextLong());
  }

  private void perform(Operation operation, SoakedJob job) {
    switch (operation) {
      case RESUBMIT -> job.resubmit();
      case EDIT_TAGS -> job.edit(JobFile::editTags);
      case EDIT_META -> job.edit(JobFile::editMeta);
      case EDIT_CHECK -> job.edit(JobFile::editCheck);
      case RENAME_CHECK -> job.edit(JobFile::renameCheck);
      case CHANGE_OTHER_CHECK -> job.edit(JobFile::changeOtherCheck);
      case PROMOTE -> job.promote(eitherRoute());
      case TAG_THROUGH_AGENT -> editFromOutside(job, outsider::setTagsThroughAgent);
      case TAG_THROUGH_CATALOG -> editFromOutside(job, outsider::setTagsThroughCatalog);
      case KILL_WORKER -> kill(worker, job);
      case KILL_SERVER -> kill(server, job);
      case KILL_AGENT -> kill(agent, job);
    }
  }

  private static void editFromOutside(SoakedJob job, Route route) {
    job.settle();
    job.editTagsFromOutside(route);
  }

  /** Kills in the middle of an edit, and has others edit tags while the role is away. */
  private void kill(Role role, SoakedJob job) {
    SoakedJob bystander = jobs.get((jobs.indexOf(job) + 1) % jobs.size());
    bystander.settle();
    job.settle();
    Consumer<JobFile> edit = VISIBLE_EDITS.get(random.nextInt(VISIBLE_EDITS.size()));
    if (random.nextBoolean()) {
      job.edit(edit);
    } else {
      job.editHalfway(edit);
    }
    role.program.kill();
    bystander.editTagsFromOutside(eitherRoute());
    if (role == worker) {
      job.addTagFromOutside(eitherRoute());
    }
    role.start();
  }

  private Route eitherRoute() {
    return random.nextBoolean() ? outsider::setTagsThroughAgent : outsider::setTagsThroughCatalog;
  }

  private void describeCluster() {
    for (Role role : new LinkedHashSet<>(List.of(server, worker, agent))) {
      System.out.println(role.program.out() + role.program.err());
    }
    if (server.program.handle().isAlive()) {
      jobs.forEach(job -> System.out.println(job.status()));
    }
  }

  @Override
  public void close() {
    jobs.forEach(SoakedJob::close);
    cluster.close();
    consul.close();
  }
}
