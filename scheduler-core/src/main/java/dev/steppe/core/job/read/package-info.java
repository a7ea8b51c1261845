/** Turns job files and JSON into jobs, with Nomad's defaults and merging. */
@NullMarked
package dev.steppe.core.job.read;

import org.jspecify.annotations.NullMarked;
