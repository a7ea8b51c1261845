/** Finds IDs by their prefix. */
@NullMarked
package dev.steppe.api.search;

import org.jspecify.annotations.NullMarked;
