/** The volumes that a cluster knows, apart from those of its nodes' settings. */
@NullMarked
package dev.steppe.core.volume;

import org.jspecify.annotations.NullMarked;
