/** Stores volumes, and keeps their claims in step with allocations. */
@NullMarked
package dev.steppe.api.volume;

import org.jspecify.annotations.NullMarked;
