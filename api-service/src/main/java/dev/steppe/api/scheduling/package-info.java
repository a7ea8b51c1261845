/** Takes the scheduler's decisions about jobs, and commits them. */
@NullMarked
package dev.steppe.api.scheduling;

import org.jspecify.annotations.NullMarked;
