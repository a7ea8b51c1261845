/** Says whether two jobs mean the same, and how they differ. */
@NullMarked
package dev.steppe.jobspec.diff;

import org.jspecify.annotations.NullMarked;
