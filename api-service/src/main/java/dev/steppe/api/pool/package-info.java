/** Node pools, which an operator makes or a node names. */
@NullMarked
package dev.steppe.api.pool;

import org.jspecify.annotations.NullMarked;
