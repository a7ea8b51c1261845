package dev.steppe.api.scheduling;

import static dev.steppe.api.testing.TestServer.eventually;
import static org.assertj.core.api.Assertions.assertThat;

import dev.steppe.api.allocation.AllocationReports;
import dev.steppe.api.job.JobCommand;
import dev.steppe.api.job.JobCommands;
import dev.steppe.api.job.Preconditions;
import dev.steppe.api.node.NodeWriter;
import dev.steppe.api.node.Nodes;
import dev.steppe.api.platform.auth.Caller;
import dev.steppe.api.platform.db.Commits;
import dev.steppe.api.testing.TestNode;
import dev.steppe.api.testing.TestServer;
import dev.steppe.core.cluster.JobKey;
import dev.steppe.core.cluster.Node;
import dev.steppe.core.cluster.Report;
import dev.steppe.core.schedule.Command;
import dev.steppe.jobspec.job.Job;
import dev.steppe.jobspec.read.JobReader;
import java.util.Map;
import java.util.UUID;
import org.junit.jupiter.api.Test;

class DiskHandOverTest {
  private final TestServer server = TestServer.shared();
  private final String name = "disk-" + UUID.randomUUID();

  @Test
  void aDrainWaitsForTheDiskThoughTheFirstReplacementFails() {
    TestNode old = TestNode.joinCurrent(server, name, "http://127.0.0.1:1", "");
    Job job =
        JobReader.read(
            """
            job "%1$s" {
              datacenters = ["%1$s"]
              group "db" {
                ephemeral_disk { migrate = true }
                update { max_parallel = 0 }
                task "main" {
                  driver = "raw_exec"
                  config { command = "/bin/true" }
                }
              }
            }
            """
                .formatted(name));
    JobKey key = new JobKey("default", name);
    execute(key, new JobCommand.Submit(new Command.Submit(job), null));
    old.obey();
    TestNode next = TestNode.joinCurrent(server, name, "http://127.0.0.1:1", "");
    server
        .bean(Commits.class)
        .run(commit ->
            server
                .bean(NodeWriter.class)
                .write(
                    commit,
                    nodeOf(old)
                        .withEligible(false)
                        .withDrain(new Node.Drain(commit.now(), null, false)),
                    null));
    eventually()
        .until(() -> {
          old.obey();
          return old.work().isEmpty() && !next.work().isEmpty();
        });

    var failed = new Report(1, Report.Status.FAILED, 0, Map.of(), Map.of());
    server
        .bean(AllocationReports.class)
        .record(next.id(), Map.of(next.work().getFirst().stored().id(), failed));
    assertStillDraining(old);
    execute(key, new JobCommand.Plain(new Command.Evaluate(true)));
    assertStillDraining(old);

    eventually()
        .until(() -> {
          next.obey();
          return nodeOf(old).drain() == null;
        });
  }

  private void assertStillDraining(TestNode node) {
    // A drain has two stages, and each look takes it one further.
    server.bean(DrainWatcher.class).run();
    server.bean(DrainWatcher.class).run();
    assertThat(nodeOf(node).drain()).isNotNull();
  }

  private void execute(JobKey key, JobCommand command) {
    server.bean(JobCommands.class).execute(Caller.UNRESTRICTED, key, command, Preconditions.NONE);
  }

  private Node nodeOf(TestNode node) {
    return server.bean(Nodes.class).get(node.id()).node();
  }
}
