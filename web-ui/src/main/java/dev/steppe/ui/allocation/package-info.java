/** Allocations: why each exists, its tasks, checks and logs. */
@NullMarked
package dev.steppe.ui.allocation;

import org.jspecify.annotations.NullMarked;
