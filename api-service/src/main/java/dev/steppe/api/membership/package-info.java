/** Nodes joining, falling silent, draining and returning. */
@NullMarked
package dev.steppe.api.membership;

import org.jspecify.annotations.NullMarked;
