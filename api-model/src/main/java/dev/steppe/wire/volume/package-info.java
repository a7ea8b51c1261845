/** Volumes and storage plugins. */
@NullMarked
package dev.steppe.wire.volume;

import org.jspecify.annotations.NullMarked;
