/** Refusals, and how a failure is told to a client. */
@NullMarked
package dev.steppe.api.platform.error;

import org.jspecify.annotations.NullMarked;
