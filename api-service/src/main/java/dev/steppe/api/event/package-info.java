/** The event stream. */
@NullMarked
package dev.steppe.api.event;

import org.jspecify.annotations.NullMarked;
