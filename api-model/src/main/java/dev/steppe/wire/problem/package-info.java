/** What is wrong, and why. */
@NullMarked
package dev.steppe.wire.problem;

import org.jspecify.annotations.NullMarked;
