/** Plans. */
@NullMarked
package dev.steppe.wire.plan;

import org.jspecify.annotations.NullMarked;
