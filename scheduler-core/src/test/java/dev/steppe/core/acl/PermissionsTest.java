package dev.steppe.core.acl;

import static dev.steppe.core.acl.Capability.*;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.steppe.jobspec.hcl.source.Source;
import java.util.EnumSet;
import java.util.List;
import java.util.function.BiFunction;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class PermissionsTest {
  private static Permissions of(String... policies) {
    return Permissions.joining(
        Stream.of(policies)
            .map(text -> Permissions.read(new Source("p.hcl", text.replace('\'', '"'))))
            .toList());
  }

  private static List<Capability> in(String namespace, Permissions permissions) {
    return Stream.of(Capability.values())
        .filter(one -> permissions.allows(one, namespace))
        .toList();
  }

  @Test
  void shorthandsStandForNomadsCapabilities() {
    assertThat(in("default", of("namespace { policy = 'read' }")))
        .containsExactly(
            LIST_JOBS,
            PARSE_JOB,
            READ_JOB,
            READ_JOB_SCALING,
            Capability.LIST_SCALING_POLICIES,
            Capability.READ_SCALING_POLICY,
            Capability.CSI_LIST_VOLUME,
            Capability.CSI_READ_VOLUME,
            Capability.HOST_VOLUME_READ);
    assertThat(in("a", of("namespace 'a' { policy = 'scale' }")))
        .containsExactly(
            READ_JOB_SCALING,
            SCALE_JOB,
            Capability.LIST_SCALING_POLICIES,
            Capability.READ_SCALING_POLICY);
    assertThat(in("a", of("namespace 'a' { policy = 'write' }")))
        .containsExactlyInAnyOrderElementsOf(
            EnumSet.complementOf(
                EnumSet.of(
                    ALLOC_NODE_EXEC,
                    Capability.APPROVE_PLAN,
                    Capability.PLAN_JOB,
                    Capability.READ_SERVICES,
                    Capability.CSI_REGISTER_PLUGIN,
                    Capability.HOST_VOLUME_REGISTER,
                    Capability.HOST_VOLUME_DELETE,
                    Capability.HOST_VOLUME_WRITE)));
    assertThat(in("a", of("namespace 'a' { capabilities = ['read-fs'] }")))
        .containsExactly(READ_LOGS, READ_FS);
    assertThat(in("b", of("namespace 'a' { policy = 'write' }"))).isEmpty();
  }

  @Test
  void theClosestPatternAloneDecides() {
    Permissions all =
        of(
            "namespace '*' { policy = 'write' }",
            "namespace 'prod-*' { capabilities = ['list-jobs'] }",
            "namespace 'prod-*-web' { policy = 'deny' }",
            "namespace 'prod-' { capabilities = ['read-logs'] }");

    assertThat(in("test", all)).contains(SUBMIT_JOB);
    assertThat(in("prod-api", all)).containsExactly(LIST_JOBS);
    assertThat(in("prod-web", all)).containsExactly(LIST_JOBS);
    assertThat(in("prod-eu-web", all)).isEmpty();
    assertThat(all.allowsSomethingIn("prod-eu-web")).isFalse();
    assertThat(in("prod-", all)).containsExactly(READ_LOGS);
  }

  @Test
  void rulesAddUpAndADenialWinsInAnyOrder() {
    String write = "namespace 'a*' { policy = 'write' }\nnode { policy = 'write' }";
    String deny = "namespace 'a*' { capabilities = ['deny'] }\nnode { policy = 'deny' }";

    assertThat(
            in(
                "ab",
                of(
                    write,
                    "namespace 'a*' { capabilities = ['alloc-node-exec', 'approve-plan', 'plan-job', 'read-services', 'csi-register-plugin', 'host-volume-write'] }")))
        .containsExactly(Capability.values());
    assertThat(Stream.of(Privilege.values()).filter(of(write)::allows))
        .containsExactly(Privilege.NODE_READ, Privilege.NODE_WRITE);
    for (Permissions both : List.of(of(write, deny), of(deny, write))) {
      assertThat(in("ab", both)).isEmpty();
      assertThat(both.allows(Privilege.NODE_READ)).isFalse();
    }
    assertThat(in("ab", of(write, "namespace '*b' { policy = 'deny' }")))
        .as("equally close")
        .isEmpty();
  }

  @Test
  void variablesGoByPath() {
    Permissions all =
        of(
            """
            namespace '*' {
              policy = 'write'
              variables {
                path 'app/*' { capabilities = ['read'] }
                path 'app/drop' { capabilities = ['write'] }
                path 'app/keys/*' { capabilities = ['deny'] }
              }
            }
            namespace 'closed' { policy = 'deny' }
            """);
    BiFunction<String, String, Stream<String>> at =
        (namespace, path) ->
            Stream.of(VariableCapability.values())
                .filter(one -> all.allows(one, namespace, path))
                .map(VariableCapability::wireName);

    assertThat(at.apply("a", "app/db/url")).containsExactly("list", "read");
    assertThat(at.apply("a", "app/drop")).containsExactly("list", "write");
    assertThat(at.apply("a", "app/keys/1")).isEmpty();
    assertThat(at.apply("a", "other")).isEmpty();
    assertThat(at.apply("closed", "app/db")).isEmpty();
  }

  @Test
  void jsonAndASavedFileMeanTheSame() {
    for (String text :
        List.of(
            "{'namespace': {'a': {'policy': 'read', 'variables': {'path': {'x': {'capabilities': ['read']}}}}}, 'host_volume': {'certs-*': {'policy': 'read'}}, 'agent': {'policy': 'read'}}",
            "\uFEFFnamespace 'a' {\r\n\tpolicy = 'read'\r\nvariables {\r\npath 'x' { capabilities = ['read'] }\r\n}\r\n}\r\nhost_volume 'certs-*' { policy = 'read' }\r\nagent { policy = 'read' }")) {
      Permissions read = of(text);
      assertThat(in("a", read)).contains(READ_JOB);
      assertThat(read.allows(VariableCapability.READ, "a", "x")).isTrue();
      assertThat(read.allows(Privilege.AGENT_READ)).isTrue();
      assertThat(read.allowsMounting("certs-eu", true)).isTrue();
      assertThat(read.allowsMounting("certs-eu", false)).isFalse();
    }
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      quoteCharacter = '`',
      textBlock =
          """
          namespace 'a' { policy = 'wrte' }                     | Unknown policy "wrte"; Use one of: deny, read, scale, write
          namespace 'a' { capabilities = ['sentinel-read'] }    | Unsupported capability "sentinel-read"
          namespace 'a' { capabilities = 'read-job' }           | Write a list
          namespace 'a' { polcy = 'read' }                      | Unknown argument "polcy"
          namespace 'a b' { policy = 'read' }                   | Invalid namespace label
          namespace 'a' {}                                      | Empty rule
          node { capabilities = ['read'] }                      | Unknown argument "capabilities"
          node 'n' { policy = 'read' }                          | Unexpected label
          quota { policy = 'list' }                             | Unknown policy "list"
          node_pool 'p' { policy = 'list' }                     | Unknown policy "list"
          `# nothing`                                           | Empty policy
          """)
  void aMistakeIsNamedWithItsPlace(String policy, String error) {
    assertThatThrownBy(() -> of(policy)).hasMessageContainingAll("p.hcl:1", error);
  }
}
