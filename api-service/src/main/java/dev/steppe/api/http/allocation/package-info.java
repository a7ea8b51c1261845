/** Allocations. The public records are the wire shapes. */
@NullMarked
package dev.steppe.api.http.allocation;

import org.jspecify.annotations.NullMarked;
