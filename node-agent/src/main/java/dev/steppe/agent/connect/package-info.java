/** Joins tasks to Consul's mesh: what a proxy or a native task needs from its node. */
@NullMarked
package dev.steppe.agent.connect;

import org.jspecify.annotations.NullMarked;
