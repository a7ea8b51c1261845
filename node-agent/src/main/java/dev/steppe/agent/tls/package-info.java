/** Makes certificates: a node's own, and those of {@code steppe tls}. */
@NullMarked
package dev.steppe.agent.tls;

import org.jspecify.annotations.NullMarked;
