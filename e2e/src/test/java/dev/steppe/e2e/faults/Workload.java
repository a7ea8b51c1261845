package dev.steppe.e2e.faults;

import dev.steppe.e2e.harness.JobTemplate;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.stream.Stream;
import tools.jackson.databind.JsonNode;

/** The jobs of the run. */
enum Workload {
  /** Edited in place only, so nothing but the loss of its node may stop an instance. */
  STEADY("steady", 6, 20),
  /** Gets new releases, each with a canary. */
  ROLLING("rolling", 2, 20),
  /** These two grow and shrink, and often want more room between them than there is. */
  LEFT("left", 1, 300),
  RIGHT("right", 1, 300),
  PERIODIC("periodic", 1, 20);

  static final int LAUNCH_EVERY_SECONDS = 4;
  static final int MOST_INSTANCES = 8;

  final String job;
  final int restingCount;
  final int memoryMb;

  Workload(String job, int restingCount, int memoryMb) {
    this.job = job;
    this.restingCount = restingCount;
    this.memoryMb = memoryMb;
  }

  static List<Workload> services() {
    return List.of(STEADY, ROLLING, LEFT, RIGHT);
  }

  /** What a job belongs to, be it a launch. */
  static Workload of(String jobId) {
    return Stream.of(values()).filter(one -> jobId.startsWith(one.job)).findFirst().orElseThrow();
  }

  /** One version of a service. Its serial number is in a tag, and is never used again. */
  record Spec(int serial, int count, int release, int checkTimeout) {
    String tag() {
      return "write-" + serial;
    }
  }

  Spec first() {
    return new Spec(0, restingCount, 0, 10);
  }

  Spec after(Spec last, Random random) {
    int serial = last.serial() + 1;
    boolean resized = (this == LEFT || this == RIGHT) && random.nextInt(3) == 0;
    return new Spec(
        serial,
        resized ? random.nextInt(1, MOST_INSTANCES + 1) : last.count(),
        this == ROLLING && random.nextInt(6) == 0 ? serial : last.release(),
        this == STEADY && random.nextInt(6) == 0 ? random.nextInt(10, 30) : last.checkTimeout());
  }

  /** A version for which there is room, whatever the others want at rest. */
  Spec restingAfter(Spec last) {
    return new Spec(last.serial() + 1, restingCount, last.release(), last.checkTimeout());
  }

  String text(Spec spec, Path startLog) {
    String file = this == PERIODIC ? "/faults/periodic.nomad.hcl" : "/faults/service.nomad.hcl";
    Map<String, Object> marks =
        Map.of(
            "NAME",
            job,
            "MEMORY",
            memoryMb,
            "JOURNAL",
            startLog,
            "PERIOD",
            LAUNCH_EVERY_SECONDS,
            "SERIAL",
            spec.serial(),
            "COUNT",
            spec.count(),
            "RELEASE",
            spec.release(),
            "TIMEOUT",
            spec.checkTimeout());
    return JobTemplate.fill(file, marks);
  }

  /** The tag of a job as the API gives it. */
  static String tagOf(JsonNode job) {
    return job.at("/TaskGroups/0/Services/0/Tags/0").asString();
  }
}
