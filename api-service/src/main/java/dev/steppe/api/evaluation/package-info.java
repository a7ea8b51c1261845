/** The queue of jobs to look at again, and the record of what was decided. */
@NullMarked
package dev.steppe.api.evaluation;

import org.jspecify.annotations.NullMarked;
