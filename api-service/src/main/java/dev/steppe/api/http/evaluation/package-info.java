/** Evaluations. The public records are the wire shapes. */
@NullMarked
package dev.steppe.api.http.evaluation;

import org.jspecify.annotations.NullMarked;
