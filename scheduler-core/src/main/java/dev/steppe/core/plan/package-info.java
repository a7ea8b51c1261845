/** Says what a command will do, from its first action to its last, by running the scheduler. */
@NullMarked
package dev.steppe.core.plan;

import org.jspecify.annotations.NullMarked;
