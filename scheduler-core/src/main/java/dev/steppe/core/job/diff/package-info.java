/** Says whether two jobs mean the same, and how they differ. */
@NullMarked
package dev.steppe.core.job.diff;

import org.jspecify.annotations.NullMarked;
