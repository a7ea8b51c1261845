/** Allocations and their tasks. */
@NullMarked
package dev.steppe.wire.allocation;

import org.jspecify.annotations.NullMarked;
