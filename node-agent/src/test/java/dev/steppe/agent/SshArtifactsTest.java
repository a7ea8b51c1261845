package dev.steppe.agent;

import static dev.steppe.agent.Containers.NO_RESTART;
import static dev.steppe.agent.Containers.messages;
import static dev.steppe.agent.TestAllocation.block;
import static dev.steppe.agent.TestAllocation.task;
import static dev.steppe.agent.TestNode.eventually;
import static dev.steppe.core.cluster.Report.Status.COMPLETE;
import static dev.steppe.core.cluster.Report.Status.FAILED;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import dev.steppe.testing.TestServices;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Base64;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.condition.EnabledIf;
import org.junit.jupiter.api.extension.RegisterExtension;

/** Against OpenSSH's server, in the private network of the tests tagged {@code docker}. */
@Tag("docker")
@EnabledIf("dev.steppe.testing.TestEngine#isThere")
class SshArtifactsTest {
  @RegisterExtension final TestNode node = new TestNode();
  private final Path folder = TestServices.newFolder();
  private final int port = TestServices.freePort();
  private Process sshd;

  @BeforeEach
  void serveARepository() throws IOException {
    Shell.sh(
        """
        cd "$1"
        for name in host other job node; do "$2/bin/ssh-keygen" -q -t ed25519 -N '' -f $name; done
        cat job.pub node.pub >authorized
        echo "[127.0.0.1]:$3 $(cat host.pub)" >'known %h $hosts'
        git init -q repository; cd repository; echo cloned >file; git add file
        git -c user.name=t -c user.email=t@example.com commit -qm first; cd ..
        printf 'git:*:0:0::%s:/bin/sh\\nsshd:*:65534:65534::/:/bin/false\\n' "$1" >passwd
        cat >config <<END
        ListenAddress 127.0.0.1:$3
        HostKey $1/host
        AuthorizedKeysFile $1/authorized
        PidFile none
        StrictModes no
        PerSourcePenalties no
        END
        """,
        folder, Shell.installed("openssh"), port);
    // Its users and its empty folder exist only in a mount namespace of its own.
    sshd =
        new ProcessBuilder(
                "unshare",
                "--mount",
                "sh",
                "-ec",
                "mount --bind passwd /etc/passwd; mount -t tmpfs none /var; mkdir /var/empty; exec \"$0\" -D -e -f \"$PWD/config\"",
                Shell.installed("openssh/bin/sshd").toString())
            .directory(folder.toFile())
            .redirectErrorStream(true)
            .redirectOutput(folder.resolve("log").toFile())
            .start();
    eventually()
        .untilAsserted(
            () -> assertThat(folder.resolve("log")).content().contains("Server listening"));
  }

  @AfterEach
  void stopTheServer() {
    sshd.destroyForcibly();
  }

  @Test
  void aCloneNeedsAnAuthorizedKeyAndAKnownHost() throws IOException {
    Path hosts = folder.resolve("known %h $hosts");
    node.set("steppe.agent.artifact.ssh.known-hosts", hosts.toString());
    node.set("steppe.agent.artifact.ssh.key-file", folder.resolve("node").toString());

    var byJob = cloneWith(key("job"));
    var byNode = cloneWith("");
    var stranger = cloneWith(key("other"));
    var garbled = cloneWith("not-a-key");

    assertThat(byJob.await(COMPLETE).lines("it's 100%/local/file")).containsExactly("cloned");
    assertThat(byNode.await(COMPLETE).lines("it's 100%/local/file")).containsExactly("cloned");
    assertThat(failure(stranger)).contains("Permission denied").doesNotContain(key("other"));
    assertThat(failure(garbled))
        .contains("sshkey is not a private key in base64")
        .doesNotContain("not-a-key");

    Files.writeString(
        hosts, "[127.0.0.1]:" + port + " " + Files.readString(folder.resolve("other.pub")));
    assertThat(failure(cloneWith(key("job")))).contains("Host key verification failed");
    Files.writeString(hosts, "");
    assertThat(failure(cloneWith(key("job")))).contains("Host key verification failed");
    assertThat(hosts).isEmptyFile();
    assertThat(Shell.sh("grep -rl 'OPENSSH PRIVATE KEY' \"$1\" || true", node.dataFolder))
        .isEmpty();
  }

  /** As an editor on Windows might have saved it. */
  private String key(String name) throws IOException {
    String saved = Files.readString(folder.resolve(name)).strip().replace("\n", "\r\n");
    return Base64.getEncoder().encodeToString(saved.getBytes(UTF_8));
  }

  private TestAllocation cloneWith(String key) {
    String source = "git::ssh://git@127.0.0.1:%d%s/repository".formatted(port, folder);
    return node.runBatch(
        task(
            "it's 100%",
            "true",
            block("artifact", "source = '" + source + "'", "options { sshkey = '" + key + "' }"),
            NO_RESTART));
  }

  private static String failure(TestAllocation allocation) {
    return messages(allocation.await(FAILED), "it's 100%");
  }
}
