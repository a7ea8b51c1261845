/** Differences between jobs, in the shape that Nomad's clients print. */
@NullMarked
package dev.steppe.api.http.diff;

import org.jspecify.annotations.NullMarked;
