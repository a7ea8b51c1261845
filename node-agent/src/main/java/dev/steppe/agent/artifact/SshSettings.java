package dev.steppe.agent.artifact;

import java.nio.file.Path;
import org.jspecify.annotations.Nullable;
import org.springframework.boot.context.properties.bind.DefaultValue;

/**
 * How the node clones over SSH, under {@code steppe.agent.artifact.ssh}.
 *
 * @param knownHosts has the keys of the only servers that it talks to
 * @param keyFile the private key for jobs that bring none
 */
public record SshSettings(
    @DefaultValue("/etc/ssh/ssh_known_hosts") Path knownHosts, @Nullable Path keyFile) {}
