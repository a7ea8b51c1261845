/** Evaluations, and why instances found no node. */
@NullMarked
package dev.steppe.wire.evaluation;

import org.jspecify.annotations.NullMarked;
