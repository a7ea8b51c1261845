/** The pages on which proposals are reviewed. */
@NullMarked
package dev.steppe.ui.proposal;

import org.jspecify.annotations.NullMarked;
