/** The parts of a Connect job that are derived, and so are no part of the job or of its diff. */
@NullMarked
package dev.steppe.jobspec.connect;

import org.jspecify.annotations.NullMarked;
