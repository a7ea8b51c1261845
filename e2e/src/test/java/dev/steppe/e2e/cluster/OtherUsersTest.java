package dev.steppe.e2e.cluster;

import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import com.sun.security.auth.module.UnixSystem;
import dev.steppe.dev.process.Programs;
import dev.steppe.e2e.harness.DevMode;
import java.io.IOException;
import java.net.URI;
import java.nio.file.Files;
import java.nio.file.attribute.PosixFilePermissions;
import java.util.List;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;

/** What another user of the machine gets from dev mode. */
@Tag("slow")
class OtherUsersTest {
  private static final String NOBODY = "65534";

  @Test
  void neitherTheApiNorTheDashboardNorConsulServesAnotherUser() throws IOException {
    assumeTrue(new UnixSystem().getUid() == 0, "Only root can act as another user");
    try (DevMode dev = DevMode.start()) {
      for (URI url :
          List.of(
              dev.address().resolve("/v1/jobs"),
              dev.address().resolve("/ui"),
              dev.consul().resolve("/v1/catalog/nodes"))) {
        assertThat(get("0", url)).as("%s", url).startsWith("HTTP/1.1 200");
        assertThat(get(NOBODY, url))
            .as("%s", url)
            .startsWith("HTTP/1.1 403")
            .contains("only the user who started it");
      }
      assertThat(get("0", dev.consul().resolve("/v1/agent/self?pretty")))
          .contains("\"VerifyIncomingRPC\": true", "\"encrypted\": \"true\"");
      assertThat(Files.getPosixFilePermissions(dev.dataFolder().resolve("consul")))
          .isEqualTo(PosixFilePermissions.fromString("rwx------"));
    }
  }

  private static String get(String user, URI url) {
    String script =
        "exec 3<>/dev/tcp/127.0.0.1/$1; env printf 'GET %s HTTP/1.1\\r\\nHost: localhost\\r\\nConnection: close\\r\\n\\r\\n' $2 >&3; cat <&3";
    String target = url.getPath() + (url.getQuery() == null ? "" : "?" + url.getQuery());
    return Programs.run(
        List.of(
            "setpriv",
            "--reuid=" + user,
            "--regid=" + user,
            "--clear-groups",
            "bash",
            "-c",
            script,
            "get",
            String.valueOf(url.getPort()),
            target));
  }
}
