/** Stored nodes, and the fleet that placement sees. */
@NullMarked
package dev.steppe.api.node;

import org.jspecify.annotations.NullMarked;
