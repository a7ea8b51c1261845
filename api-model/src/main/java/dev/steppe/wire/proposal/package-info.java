/** Proposals, and what is done with them. */
@NullMarked
package dev.steppe.wire.proposal;

import org.jspecify.annotations.NullMarked;
