/** Changes to jobs that a second person approves. */
@NullMarked
package dev.steppe.api.proposal;

import org.jspecify.annotations.NullMarked;
