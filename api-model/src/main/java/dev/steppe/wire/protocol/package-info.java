/** What a node's agent and the servers say to each other. */
@NullMarked
package dev.steppe.wire.protocol;

import org.jspecify.annotations.NullMarked;
