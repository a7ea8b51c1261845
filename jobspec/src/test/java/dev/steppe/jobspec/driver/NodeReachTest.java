package dev.steppe.jobspec.driver;

import static org.assertj.core.api.Assertions.assertThat;

import dev.steppe.jobspec.job.Task;
import dev.steppe.jobspec.read.JobReader;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** In which containers a command is as good as one on the node. */
class NodeReachTest {
  @ParameterizedTest
  @ValueSource(
      strings = {
        "privileged = true",
        "pid_mode = 'host'",
        "volumes = ['/:/host']",
        "volumes = ['../../..:/host']",
        "volumes = ['${meta.path}:/host']",
        "mount { \n type = 'bind' \n source = '/etc' \n target = '/e' \n }",
        "cap_add = ['sys_admin']",
        "security_opt = ['seccomp=unconfined']"
      })
  void aContainerWithTheNodesConsentReachesIt(String config) {
    assertThat(Drivers.reachesNode(container(config))).isTrue();
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "",
        "network_mode = 'host'",
        "volumes = ['local/conf:/conf', '../alloc/data:/data']",
        "cap_add = ['chown']"
      })
  void anOrdinaryOneDoesNot(String config) {
    assertThat(Drivers.reachesNode(container(config))).isFalse();
  }

  private static Task container(String config) {
    String job =
        "job 'j' {\ngroup 'g' {\ntask 't' {\ndriver = 'docker'\nconfig {\nimage = 'i'\n%s\n}\n}\n}\n}"
            .formatted(config);
    return JobReader.read(job.replace('\'', '"')).groups().getFirst().tasks().getFirst();
  }
}
