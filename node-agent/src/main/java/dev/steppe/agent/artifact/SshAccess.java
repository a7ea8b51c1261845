package dev.steppe.agent.artifact;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.steppe.jobspec.text.SavedText;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.PosixFilePermissions;
import java.util.Base64;
import java.util.Map;

/** Makes git's SSH use one key and one list of hosts, and nothing of the agent's user. */
final class SshAccess {
  /** Paths go in by variable, since neither the shell nor ssh reads their values again. */
  private static final String COMMAND =
      String.join(
          " -o ",
          "ssh -F /dev/null",
          "BatchMode=yes",
          "ConnectTimeout=30",
          "StrictHostKeyChecking=yes",
          "UpdateHostKeys=no",
          "GlobalKnownHostsFile=/dev/null",
          "'UserKnownHostsFile=${STEPPE_KNOWN_HOSTS}'",
          "PreferredAuthentications=publickey",
          "IdentityAgent=none",
          "IdentitiesOnly=yes",
          "'IdentityFile=${STEPPE_SSH_KEY}'");

  private SshAccess() {}

  /**
   * The variables for git.
   *
   * @param jobsKey in base64, or empty for the node's
   * @param scratch a private folder that is deleted after the clone
   */
  static Map<String, String> variables(SshSettings node, String jobsKey, Path scratch)
      throws IOException {
    Path key = jobsKey.isEmpty() ? node.keyFile() : written(jobsKey, scratch.resolve("key"));
    if (key == null) {
      throw new InvalidArtifactException(
          "it needs the option sshkey, or the node's artifact.ssh.key-file");
    }
    return Map.of(
        "GIT_ALLOW_PROTOCOL",
        "http:https:git:ssh",
        "GIT_SSH_COMMAND",
        COMMAND,
        "GIT_SSH_VARIANT",
        "ssh",
        "STEPPE_KNOWN_HOSTS",
        node.knownHosts().toAbsolutePath().toString(),
        "STEPPE_SSH_KEY",
        key.toAbsolutePath().toString());
  }

  private static Path written(String base64, Path file) throws IOException {
    String key;
    try {
      key = new String(Base64.getDecoder().decode(base64.replaceAll("\\s", "")), UTF_8);
    } catch (IllegalArgumentException notBase64) {
      key = "";
    }
    if (!key.contains("PRIVATE KEY-----")) {
      throw new InvalidArtifactException("its sshkey is not a private key in base64");
    }
    Files.createFile(
        file, PosixFilePermissions.asFileAttribute(PosixFilePermissions.fromString("rw-------")));
    // OpenSSH reads no key with CRLF, or without a last newline.
    return Files.writeString(file, SavedText.clean(key).strip() + "\n");
  }
}
