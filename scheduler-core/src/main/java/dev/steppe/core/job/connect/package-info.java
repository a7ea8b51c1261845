/** The parts of a Connect job that are derived, and so are no part of the job or of its diff. */
@NullMarked
package dev.steppe.core.job.connect;

import org.jspecify.annotations.NullMarked;
