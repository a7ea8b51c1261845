/** Bounds the work that a server takes on, and drops work that no client waits for. */
@NullMarked
package dev.steppe.api.overload;

import org.jspecify.annotations.NullMarked;
