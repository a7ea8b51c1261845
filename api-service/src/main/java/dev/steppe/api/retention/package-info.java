/** Forgetting what has ended. */
@NullMarked
package dev.steppe.api.retention;

import org.jspecify.annotations.NullMarked;
