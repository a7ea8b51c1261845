/** Stored allocations, and what nodes and service discovery report about them. */
@NullMarked
package dev.steppe.api.allocation;

import org.jspecify.annotations.NullMarked;
