package dev.steppe.sync;

import dev.steppe.core.consul.ConsulAgent;
import java.util.UUID;

/** One unbroken term in which a worker is the only one that may write to an agent. */
record Lease(ConsulAgent agent, UUID holder, long term) {}
