/** Stored jobs and their versions. */
@NullMarked
package dev.steppe.api.job;

import org.jspecify.annotations.NullMarked;
