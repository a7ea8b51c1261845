package dev.steppe.dev.postgres;

import com.sun.security.auth.module.UnixSystem;
import dev.steppe.dev.process.Programs;
import dev.steppe.dev.process.SetupException;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.LinkOption;
import java.nio.file.Path;
import java.util.List;
import java.util.stream.Stream;

/**
 * Whom PostgreSQL runs as. It refuses to run as root, yet root's data folder is often somewhere no
 * other user can reach, so each way of not being root keeps root's access to files.
 *
 * @param prefix what goes before a command to run it under this account
 * @param uid who must own the server's files
 */
record ServerAccount(List<String> prefix, int uid) {
  private static final int NOBODY = 65_534;

  static final ServerAccount IN_USER_NAMESPACE = new ServerAccount(List.of("unshare", "-U"), 0);

  /** For containers, which seldom allow user namespaces. */
  static final ServerAccount AS_NOBODY =
      new ServerAccount(
          List.of(
              "setpriv",
              "--reuid=" + NOBODY,
              "--regid=" + NOBODY,
              "--clear-groups",
              "--securebits=+no_setuid_fixup",
              "--inh-caps=+dac_override",
              "--ambient-caps=+dac_override"),
          NOBODY);

  static ServerAccount choose() {
    int uid = (int) new UnixSystem().getUid();
    if (uid != 0) {
      return new ServerAccount(List.of(), uid);
    }
    return Stream.of(IN_USER_NAMESPACE, AS_NOBODY)
        .filter(account -> Programs.succeeds(account.command("true")))
        .findFirst()
        .orElseThrow(() ->
            new SetupException(
                "PostgreSQL does not run as root, and neither unshare nor setpriv works here."
                    + " Run Steppe as an ordinary user."));
  }

  List<String> command(String... command) {
    return Stream.concat(prefix.stream(), Stream.of(command)).toList();
  }

  /** Makes this account the owner of a folder that root made. */
  void takeOver(Path folder) throws IOException {
    if (prefix.isEmpty() || Files.getAttribute(folder, "unix:uid").equals(uid)) {
      return;
    }
    try (Stream<Path> tree = Files.walk(folder)) {
      for (Path path : tree.toList().reversed()) {
        Files.setAttribute(path, "unix:uid", uid, LinkOption.NOFOLLOW_LINKS);
      }
    }
  }
}
