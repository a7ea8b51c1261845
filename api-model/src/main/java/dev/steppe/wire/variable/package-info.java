/** Variables. */
@NullMarked
package dev.steppe.wire.variable;

import org.jspecify.annotations.NullMarked;
