package dev.steppe.agent.driver.process;

import dev.steppe.agent.driver.StartException;
import java.io.IOException;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/** A user of the host, other than the agent's own, that a task runs as. */
record Account(String name, String uid, String gid, String home) {
  private static final int PASSWD_FIELDS = 7;

  static boolean agentIsRoot() {
    return System.getProperty("user.name").equals("root");
  }

  /** The account to switch to, or nothing if the task runs as the agent does. */
  static Optional<Account> toSwitchTo(String user)
      throws StartException, IOException, InterruptedException {
    String own = System.getProperty("user.name");
    if (user.isEmpty() || user.equals(own)) {
      return Optional.empty();
    }
    if (!agentIsRoot()) {
      throw StartException.permanent(
          "Cannot run as user \"%s\": the agent runs as \"%s\", not root".formatted(user, own));
    }
    String[] entry =
        HostTools.output(List.of(tool("getent"), "passwd", "--", user)).orElse("").split(":", -1);
    if (entry.length != PASSWD_FIELDS) {
      throw StartException.permanent("The node has no user \"%s\"".formatted(user));
    }
    return Optional.of(new Account(entry[0], entry[2], entry[3], entry[5]));
  }

  /** Runs what follows as this user. */
  List<String> prefix() throws StartException {
    return List.of(tool("setpriv"), "--reuid=" + uid, "--regid=" + gid, "--init-groups");
  }

  /** What replaces the agent's own variables. A user who cannot be found fails the start later. */
  static Map<String, String> variablesOf(String user) {
    try {
      return toSwitchTo(user)
          .map(found -> Map.of("HOME", found.home, "USER", found.name, "LOGNAME", found.name))
          .orElse(Map.of());
    } catch (StartException | IOException e) {
      return Map.of();
    } catch (InterruptedException e) {
      Thread.currentThread().interrupt();
      return Map.of();
    }
  }

  private static String tool(String name) throws StartException {
    return HostTools.require(name, "Running as another user");
  }
}
