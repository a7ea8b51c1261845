package dev.steppe.sync.sql;

import dev.steppe.core.consul.ConsulAgent;
import java.util.UUID;

/** One unbroken term in which a worker, or a node, is the only one that may write. */
public record Lease(ConsulAgent agent, UUID holder, long term) {}
