/** The agent's conversation with the servers. */
@NullMarked
package dev.steppe.agent.link;

import org.jspecify.annotations.NullMarked;
