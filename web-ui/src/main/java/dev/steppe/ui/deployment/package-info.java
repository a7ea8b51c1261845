/** A rollout as it happens. */
@NullMarked
package dev.steppe.ui.deployment;

import org.jspecify.annotations.NullMarked;
