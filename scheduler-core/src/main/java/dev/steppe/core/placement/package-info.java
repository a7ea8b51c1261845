/** Chooses a node for each instance, and says why none would do. */
@NullMarked
package dev.steppe.core.placement;

import org.jspecify.annotations.NullMarked;
