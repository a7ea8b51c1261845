/** Says what is wrong with a job, and what in it Steppe cannot run yet. */
@NullMarked
package dev.steppe.core.job.validate;

import org.jspecify.annotations.NullMarked;
