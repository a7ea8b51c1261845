package dev.steppe.jobspec.read;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.catchThrowableOfType;

import dev.steppe.jobspec.diff.JobDiff;
import dev.steppe.jobspec.hcl.source.Diagnostic;
import dev.steppe.jobspec.hcl.source.DiagnosticsException;
import dev.steppe.jobspec.hcl.source.Source;
import dev.steppe.jobspec.job.Job;
import dev.steppe.jobspec.job.JobFile;
import dev.steppe.jobspec.job.JobType;
import dev.steppe.jobspec.job.Limits;
import dev.steppe.jobspec.job.Restart;
import dev.steppe.jobspec.job.Service;
import dev.steppe.jobspec.job.TaskGroup;
import dev.steppe.jobspec.job.TestJobs;
import dev.steppe.jobspec.job.Update;
import dev.steppe.jobspec.render.JobJson;
import dev.steppe.jobspec.validate.Admission;
import dev.steppe.jobspec.validate.JobValidator;
import java.time.Duration;
import java.util.List;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.node.ObjectNode;

class JobReaderTest {
  private static final String WEB = TestJobs.resource("web.nomad.hcl");

  private static List<String> errors(String text) {
    return catchThrowableOfType(DiagnosticsException.class, () -> TestJobs.file(text))
        .diagnostics()
        .stream()
        .map(Diagnostic::message)
        .toList();
  }

  @Test
  void everyFormatGivesTheSameJob() {
    Job hcl =
        JobReader.read(
            TestJobs.text("", "count = 2; network {; port 'http' {};}", "env { A = 1 }"));
    String api =
        """
        {"ID": "j", "TaskGroups": [{"Name": "g", "Count": 2, "Networks": [{"DynamicPorts": [{"Label": "http"}]}],
          "Tasks": [{"Name": "t", "Driver": "raw_exec", "Config": {"command": "/bin/true"}, "Env": {"A": "1"}}]}]}\
        """;
    String hclAsJson =
        """
        {"job": {"j": {"group": {"g": {"count": 2, "network": {"port": {"http": {}}},
          "task": {"t": {"driver": "raw_exec", "config": [{"command": "/bin/true"}], "env": {"A": 1}}}}}}}}\
        """;

    assertThat(List.of(api, "{\"Job\": " + api + "}", "{\"job\": " + api + "}", hclAsJson))
        .allSatisfy(text -> assertThat(JobReader.read(text)).isEqualTo(hcl));
    assertThat(TestJobs.file(api).format().wireName()).isEqualTo("json");
    assertThat(TestJobs.file(hclAsJson).format().wireName()).isEqualTo("hcl2");
  }

  @Test
  void aFileAsAnEditorSavedItGivesTheSameJob() {
    Job job = JobReader.read(WEB);

    for (String clean : List.of(WEB, JobJson.toNomad(job).toPrettyString())) {
      assertThat(JobReader.read("\uFEFF" + clean.strip().replace("  ", "\t").replace("\n", "\r\n")))
          .isEqualTo(job);
    }
  }

  @ParameterizedTest
  @ValueSource(strings = {"web", "imported", "nightly", "everywhere"})
  void aJobThatNomadServedMeansWhatItsFileMeans(String name) {
    Job served = JobReader.read(TestJobs.resource(name + ".served-by-nomad.json"));
    Job written = JobReader.read(TestJobs.resource(name + ".nomad.hcl"));

    assertThat(JobDiff.between(served, written).changes()).isEmpty();
    assertThat(Admission.check(served).errors()).isEmpty();
  }

  @Test
  void aConstraintThatTheAuthorWroteStaysEvenIfNomadWouldAddIt() {
    Job job =
        TestJobs.job(
            "group", "constraint {; attribute = '${attr.consul.version}'; semver = '>= 1.8.0';}");

    assertThat(JobReader.read(JobJson.toNomad(job)).groups().getFirst().constraints()).hasSize(1);
  }

  @Test
  void theEmptyUpdateThatNomadServesWithABatchJobIsNoUpdate() {
    Job batch = TestJobs.job("batch", "");
    ObjectNode served = JobJson.toNomad(batch);
    served
        .putObject("Update")
        .put("Stagger", 0)
        .put("MaxParallel", 0)
        .put("HealthCheck", "")
        .put("HealthyDeadline", 0);

    assertThat(JobReader.read(served)).isEqualTo(batch);
  }

  @Test
  void oldJsonWithEmptyStringsAndOtherCasesIsRead() {
    Job job =
        JobReader.read(
            """
            {"Job": {"id": "old", "Region": "", "Type": "", "Priority": 0, "Update": {"Stagger": 10000000000, "MaxParallel": 2},
              "TaskGroups": [{"Name": "g", "Tasks": [{"Name": "t", "Driver": "docker", "Config": {"image": "x", "port_map": [{"db": 6379}]},
                "Services": [{"Id": "", "Name": "db", "PortLabel": "db", "Checks": [{"Id": "", "Type": "TCP", "Interval": 10000000000, "Timeout": 2000000000}]}],
                "Resources": {"Networks": [{"MBits": 10, "DynamicPorts": [{"Label": "db", "Value": 0}]}]}}]}]}}\
            """);

    assertThat(job)
        .extracting(Job::name, Job::region, Job::type, Job::priority)
        .containsExactly("old", "global", JobType.SERVICE, 50);
    assertThat(job.groups().getFirst().update().maxParallel()).isEqualTo(2);
    assertThat(JobValidator.validate(job).errors()).isEmpty();
  }

  @Test
  void blocksMergeFieldByField() {
    TaskGroup group =
        JobReader.read(
                TestJobs.text(
                    "update {; max_parallel = 3; auto_revert = true;}",
                    "update { max_parallel = 2 }; restart {; attempts = 9; delay = '1s';}",
                    "restart { attempts = 4 }"))
            .groups()
            .getFirst();

    assertThat(group.update())
        .extracting(Update::maxParallel, Update::autoRevert)
        .containsExactly(2, true);
    assertThat(group.tasks().getFirst().restart())
        .isEqualTo(
            new Restart(
                4, Duration.ofMinutes(30), Duration.ofSeconds(1), Restart.Mode.FAIL, false));
  }

  @Test
  void serviceNamesAreFilledIn() {
    Job job =
        JobReader.read(
            TestJobs.text(
                "",
                "service {}",
                "service {}; service { name = '${JOB}-${TASK}-${NOMAD_ALLOC_INDEX}' }"));

    assertThat(job.groups().getFirst().allServices())
        .extracting(Service::name)
        .containsExactly("j-g", "j-g-t", "j-t-${NOMAD_ALLOC_INDEX}");
  }

  @Test
  void aCountThatWasNotWrittenIsKnownAsSuch() {
    JobFile scaled = TestJobs.file(TestJobs.in("group", "scaling {; min = 2; max = 9;}"));

    assertThat(scaled.job().groups().getFirst().count()).isEqualTo(2);
    assertThat(scaled.groupsWithoutCount()).containsExactly("g");
    assertThat(TestJobs.file(TestJobs.in("group", "count = 1")).groupsWithoutCount()).isEmpty();
  }

  @Test
  void blocksKeepTheOrderInWhichTheyWereSubmitted() {
    Job job =
        TestJobs.job(
            "group",
            "volume 'c' { source = 'x' }; volume 'a' { source = 'x' }; volume 'b' { source = 'x' }; task 'z' { driver = 'x' }");

    JsonNode group = JobJson.toNomad(JobFormat.read(JobFormat.write(job))).at("/TaskGroups/0");

    assertThat(group.get("Volumes").propertyNames()).containsExactly("c", "a", "b");
    assertThat(group.get("Tasks").findValuesAsString("Name")).containsExactly("z", "t");
  }

  @Test
  void aParseWithoutDefaultsHasOnlyWhatWasWritten() {
    JsonNode parsed =
        JobReader.parse(
            new Source("job", "job \"j\" {\n group \"g\" { count = 3 }\n}"),
            TestJobs.inputs(),
            false);

    assertThat(TestJobs.leaves(parsed))
        .containsOnlyKeys(".ID", ".Name", ".TaskGroups[0].Name", ".TaskGroups[0].Count");
  }

  @Test
  void everyErrorIsReportedAtOnceWithItsPlace() {
    assertThat(
            errors(
                """
                job "j" {
                  priority = 500
                  group "g" {
                    cuont = 2
                    restart { mode = "dealy" }
                    task "t" {
                      drivr = "raw_exec"
                      kill_timeout = "1d"
                    }
                  }
                }\
                """))
        .containsExactly(
            "test.nomad.hcl:2:14: Invalid job; priority must be at most 100, not 500.",
            "test.nomad.hcl:4:5: Unsupported argument; group[\"g\"] has no argument named \"cuont\". Did you mean \"count\"?",
            "test.nomad.hcl:5:22: Invalid value; group[\"g\"].restart.mode must be one of fail, delay, not \"dealy\". Did you mean \"delay\"?",
            "test.nomad.hcl:7:7: Unsupported argument; group[\"g\"].task[\"t\"] has no argument named \"drivr\". Did you mean \"driver\"?",
            "test.nomad.hcl:8:22: Invalid value; group[\"g\"].task[\"t\"].kill_timeout must be a duration such as \"30s\" or \"1h30m\"; the units are ns, us, ms, s, m and h.");
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      quoteCharacter = '`',
      textBlock =
          """
          task  | resources = { cpu = 1 }             | write resources { ... }
          job   | datacenters { }                     | datacenters is an argument
          group | netwrok {}                          | Did you mean "network"?
          group | network 'x' {}                      | Extraneous label for network
          group | task {}                             | Missing name for task
          group | update {}; update {}                | may be given only once
          task  | env = { A = 1 }; env { B = 2 }      | may be given only once
          task  | env { A = [1] }                     | env must be a map of strings, but has a list
          group | count = 1.5                         | count must be a whole number
          group | count = 'many'                      | count must be a whole number, but has a string
          group | count = 3000000000                  | count is too large
          task  | leader = 'yes'                      | leader must be true or false
          job   | datacenters = 'dc1'                 | must be a list of strings, but has a string
          job   | datacenters = [null]                | but has null
          task  | kill_timeout = '5'                  | must be a duration
          task  | lifecycle {}                        | hook must be one of prestart, poststart, poststop
          batch | periodic {; cron = '@daily'; crons = ['@hourly'];} | either cron or crons
          group | max_client_disconnect = '1m'; disconnect { lost_after = '2m' } | give only one
          """)
  void aMistakeInHclIsNamed(String where, String snippet, String message) {
    assertThat(errors(TestJobs.in(where, snippet)))
        .singleElement()
        .asString()
        .startsWith("test.nomad.hcl:")
        .contains(message);
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      quoteCharacter = '`',
      textBlock =
          """
          ``                                          | No job
          jbo "j" {}                                  | Did you mean "job"?
          {"ID": "j", "TaskGroups": [{"Cuont": 1}]}   | Job.TaskGroups[0] has no field named "Cuont". Did you mean "Count"?
          {"ID": "j", "Group": ["g"]}                 | Did you mean "TaskGroups"?
          {"ID": "j", "TaskGroups": {}}               | Job.TaskGroups must be an array
          {"ID": "j", "TaskGroups": [null]}           | Job.TaskGroups[0] must be an object
          {"Job": null}                               | Job must be an object
          {"ID": "j", "id": "k"}                      | given twice
          {"ID": "j", "ID": "k"}                      | Invalid JSON; Duplicate
          {"ID": "j",}                                | test.nomad.hcl:1:12: Invalid JSON
          {"ID": "j"} trailing                        | Invalid JSON
          {"ID": 1e999999999}                         | more than 400 digits
          {"ID": "j", "Priority": "1e999999999"}      | more than 400 digits
          """)
  void aMistakeInTheFileAsAWholeOrInJsonIsNamed(String text, String message) {
    assertThat(errors(text)).anySatisfy(error -> assertThat(error).contains(message));
  }

  @Test
  void anErrorNeverRepeatsAValueThatMayBeASecret() {
    assertThat(
            errors("{\"ID\": \"j\", \"Meta\": {\"a\": [\"hunter2\"]}, \"Priority\": \"hunter2\"}"))
        .hasSize(2)
        .noneMatch(error -> error.contains("hunter2"));
  }

  @Test
  void limitsAreRefusedByName() {
    String vault = "vault { role = '" + "x".repeat(100_000) + "' }";
    String tasks =
        IntStream.range(0, 50)
            .mapToObj(i -> "task 't" + i + "' {}")
            .collect(Collectors.joining(";"));

    assertThat(errors(TestJobs.in("group", "service {};".repeat(Limits.REPEATS + 1))).getFirst())
        .contains("repeated at most 500 times");
    assertThat(
            errors(TestJobs.in("group", ("service {;" + "check {};".repeat(400) + "};").repeat(51)))
                .getFirst())
        .contains("at most 20000 blocks");
    assertThat(errors(TestJobs.text(vault, tasks, "")).getFirst()).contains("4194304 characters");
    assertThat(errors(TestJobs.in("group", "task '" + "x".repeat(129) + "' {}")).getFirst())
        .contains("at most 128 characters");
    assertThat(errors(TestJobs.in("job", "name = '" + "x".repeat(999) + "'")).getFirst())
        .contains("at most 128 characters");
    assertThat(
            errors(TestJobs.in("group", "service { name = '" + "x".repeat(513) + "' }")).getFirst())
        .contains("at most 512 characters");
    assertThat(
            errors(
                    TestJobs.in(
                        "task",
                        "driver = 'x'; config { a = " + "[".repeat(20) + "]".repeat(20) + " }"))
                .getFirst())
        .contains("16 levels deep");
    String keys =
        IntStream.rangeClosed(0, Limits.ENTRIES)
            .mapToObj(i -> "\"k" + i + "\":1")
            .collect(Collectors.joining(","));
    assertThat(errors("{\"Meta\": {" + keys + "}}"))
        .singleElement()
        .asString()
        .contains("50000 entries", "Job.Meta");
    String longKey = "driver = 'x'; config = { " + "k".repeat(10_000) + " = range(1000) }";
    assertThat(errors(TestJobs.in("task", longKey)).getFirst()).contains("4194304 characters");
    assertThat(errors("{\"Meta\": " + "[".repeat(100_000)).getFirst()).contains("100 levels deep");
    assertThat(errors(TestJobs.in("group", "unknown {};".repeat(5000))))
        .hasSize(Limits.ERRORS + 1)
        .last()
        .asString()
        .contains("Only the first 100");
  }

  @Test
  void linesMayEndInACarriageReturnAlone() {
    String clean = "# A comment\n" + TestJobs.text("", "", "");

    assertThat(JobReader.read(clean.replace('\n', '\r'))).isEqualTo(JobReader.read(clean));
  }
}
