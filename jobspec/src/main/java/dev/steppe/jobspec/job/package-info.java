/**
 * The job specification as immutable records. Each field is declared once, by {@link
 * dev.steppe.jobspec.job.Field}; reading, comparing, rendering and the reference all derive from
 * that.
 */
@NullMarked
package dev.steppe.jobspec.job;

import org.jspecify.annotations.NullMarked;
