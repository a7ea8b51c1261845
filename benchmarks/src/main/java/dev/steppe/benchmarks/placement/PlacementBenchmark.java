package dev.steppe.benchmarks.placement;

import dev.steppe.core.cluster.Node;
import dev.steppe.core.cluster.NodeProfile;
import dev.steppe.core.placement.Fleet;
import dev.steppe.core.schedule.Command;
import dev.steppe.core.schedule.DecisionContext;
import dev.steppe.core.schedule.Outcome;
import dev.steppe.core.schedule.Scheduler;
import dev.steppe.jobspec.job.Job;
import dev.steppe.jobspec.read.JobReader;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import java.util.SplittableRandom;
import java.util.UUID;
import java.util.concurrent.TimeUnit;
import java.util.stream.IntStream;
import org.openjdk.jmh.annotations.Benchmark;
import org.openjdk.jmh.annotations.BenchmarkMode;
import org.openjdk.jmh.annotations.Fork;
import org.openjdk.jmh.annotations.Measurement;
import org.openjdk.jmh.annotations.Mode;
import org.openjdk.jmh.annotations.OutputTimeUnit;
import org.openjdk.jmh.annotations.Param;
import org.openjdk.jmh.annotations.Scope;
import org.openjdk.jmh.annotations.Setup;
import org.openjdk.jmh.annotations.State;
import org.openjdk.jmh.annotations.Warmup;

/**
 * Ten jobs are submitted to an empty fleet, one after another, each with as many instances as there
 * are nodes. Each is a whole decision, with its allocations and its deployment.
 */
@State(Scope.Benchmark)
@BenchmarkMode(Mode.AverageTime)
@OutputTimeUnit(TimeUnit.MILLISECONDS)
@Warmup(iterations = 4, time = 3)
@Measurement(iterations = 5, time = 2)
@Fork(
    value = 3,
    jvmArgs = {"-XX:+UseSerialGC", "-XX:+UseCompactObjectHeaders", "-Xms2g", "-Xmx2g"})
public class PlacementBenchmark {
  private static final int JOBS = 10;
  private static final int DATACENTERS = 4;
  private static final int NODES_IN_RACK = 40;
  private static final Instant NOW = Instant.parse("2026-01-01T00:00:00Z");

  @Param({"1000", "10000"})
  public int nodes;

  private final SplittableRandom random = new SplittableRandom(1);
  private Fleet empty = Fleet.of(List.of());
  private List<Job> jobs = List.of();

  @Setup
  public void prepare() {
    empty = Fleet.of(IntStream.range(0, nodes).mapToObj(this::node).toList(), List.of());
    jobs = IntStream.range(0, JOBS).mapToObj(this::job).toList();
  }

  @Benchmark
  public Fleet place() {
    var context = new DecisionContext(NOW, NOW, this::newId);
    Fleet fleet = empty;
    for (Job job : jobs) {
      Outcome outcome = Scheduler.decide(null, new Command.Submit(job), fleet, context);
      if (outcome.allocations().size() != nodes || !outcome.unplaced().isEmpty()) {
        throw new IllegalStateException(
            "Only %d instances of %s were placed"
                .formatted(outcome.allocations().size(), job.id()));
      }
      fleet = fleet.apply(outcome.allocations());
    }
    return fleet;
  }

  /** The jobs' constraints rule out one node in ten. */
  private Node node(int number) {
    int rack = number / NODES_IN_RACK;
    var profile =
        new NodeProfile(
            "node-" + number,
            "dc" + rack % DATACENTERS,
            "default",
            "",
            "127.0.0.1",
            null,
            Map.of("kernel.name", "linux", "kernel.version", number % 10 == 0 ? "4.19.0" : "6.1.0"),
            Map.of("rack", "rack-" + rack),
            Map.of("raw_exec", new NodeProfile.Driver(true, "Healthy")),
            new NodeProfile.Capacity(8_000, 8, 16_384, 100_000, 20_000, 32_000));
    return new Node(newId(), profile, Node.Status.READY, NOW, true, null);
  }

  private Job job(int number) {
    return JobReader.read(
        """
        job "job-%d" {
          constraint {
            attribute = "${attr.kernel.name}"
            value     = "linux"
          }
          constraint {
            attribute = "${attr.kernel.version}"
            version   = ">= 5.10"
          }
          spread {
            attribute = "${node.datacenter}"
          }
          spread {
            attribute = "${meta.rack}"
          }
          group "app" {
            count = %d
            network {
              port "http" {}
            }
            task "main" {
              driver = "raw_exec"
              config {
                command = "/bin/true"
              }
              resources {
                cpu    = 500
                memory = 1024
              }
            }
          }
        }
        """
            .formatted(number, nodes));
  }

  private UUID newId() {
    return new UUID(random.nextLong(), random.nextLong());
  }
}
