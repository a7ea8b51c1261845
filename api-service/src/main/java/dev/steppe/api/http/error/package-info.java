/** Turns failures into the plain-text answers that Nomad's clients print. */
@NullMarked
package dev.steppe.api.http.error;

import org.jspecify.annotations.NullMarked;
