/** Says what is wrong with a job, and what in it Steppe cannot run yet. */
@NullMarked
package dev.steppe.jobspec.validate;

import org.jspecify.annotations.NullMarked;
