/**
 * The job specification as immutable records. Each field is declared once, by {@link
 * dev.steppe.core.job.Field}; reading, comparing, rendering and the reference all derive from that.
 */
@NullMarked
package dev.steppe.core.job;

import org.jspecify.annotations.NullMarked;
