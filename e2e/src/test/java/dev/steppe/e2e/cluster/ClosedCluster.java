package dev.steppe.e2e.cluster;

import static org.assertj.core.api.Assertions.assertThat;

import dev.steppe.e2e.harness.DevMode;
import dev.steppe.e2e.harness.InProcessCli;
import dev.steppe.e2e.harness.Program;
import dev.steppe.testing.TestServices;
import java.util.regex.Pattern;

/** Three nodes with access control on. Commands run with an operator's client token. */
record ClosedCluster(DevMode cluster, String management, String operator) {
  private static final String OPERATOR =
      """
      namespace "*" {
        policy = "write"
        variables {
          path "*" { capabilities = ["read", "write", "destroy"] }
        }
      }
      node { policy = "write" }
      agent { policy = "read" }
      """;

  static ClosedCluster start() {
    DevMode cluster =
        DevMode.start(
            "-acl",
            "-nodes=3",
            "-node-cpu=4000",
            "-node-memory=8192",
            "-node-disk=20000",
            "-consul-addr=" + TestServices.sharedConsul().address());
    assertThat(cluster.nomad("job", "status").exits(1)).contains("403 (Permission denied");
    String management = secretIn(cluster.nomad("acl", "bootstrap"));
    cluster.signIn(management);
    cluster.nomad("acl", "policy", "apply", "operator", cluster.jobFile(OPERATOR)).succeeds();
    String operator =
        secretIn(
            cluster.nomad(
                "acl", "token", "create", "-name=operator", "-policy=operator", "-ttl=1h"));
    cluster.signIn(operator);
    return new ClosedCluster(cluster, management, operator);
  }

  /** Runs the stock CLI with the management token. */
  String asManager(String words) {
    cluster.signIn(management);
    try {
      return cluster.nomad(words.split(" ")).succeeds();
    } finally {
      cluster.signIn(operator);
    }
  }

  /** Our own client, in this JVM. */
  Program.Result steppe(String token, String words) {
    return InProcessCli.offline(
        (words + " -address=" + cluster.address() + " -token=" + token).split(" "));
  }

  private static String secretIn(Program.Result result) {
    return Pattern.compile("Secret ID += (\\S+)")
        .matcher(result.succeeds())
        .results()
        .findFirst()
        .orElseThrow()
        .group(1);
  }
}
