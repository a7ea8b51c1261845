/** What the agent finds out about its machine and its Consul agent. */
@NullMarked
package dev.steppe.agent.host;

import org.jspecify.annotations.NullMarked;
