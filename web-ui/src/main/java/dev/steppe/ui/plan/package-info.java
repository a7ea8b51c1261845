/** Editing a job, reviewing a plan, and applying it. */
@NullMarked
package dev.steppe.ui.plan;

import org.jspecify.annotations.NullMarked;
