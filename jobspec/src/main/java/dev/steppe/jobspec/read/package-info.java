/** Turns job files and JSON into jobs, with Nomad's defaults and merging. */
@NullMarked
package dev.steppe.jobspec.read;

import org.jspecify.annotations.NullMarked;
