package dev.steppe.wire.acl;

import dev.steppe.wire.json.Wire;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * A token to issue or change.
 *
 * @param type {@code client}, {@code management} or {@code node}
 * @param roles each with its {@code ID} or its {@code Name}
 * @param expirationTtl such as {@code 8h}, or nanoseconds
 */
@Wire(skipping = TokenView.class)
public record TokenRequest(
    @Nullable String accessorId,
    @Nullable String name,
    @Nullable String type,
    @Nullable List<String> policies,
    @Nullable List<String> nodePools,
    @Nullable List<Map<String, String>> roles,
    boolean global,
    @Nullable Instant expirationTime,
    @Nullable String expirationTtl) {}
