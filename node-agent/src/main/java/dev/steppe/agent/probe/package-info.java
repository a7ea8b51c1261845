/** Probes the health checks of the node's services. */
@NullMarked
package dev.steppe.agent.probe;

import org.jspecify.annotations.NullMarked;
