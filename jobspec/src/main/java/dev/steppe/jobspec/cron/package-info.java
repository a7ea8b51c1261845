/** Cron expressions, in Nomad's dialect. */
@NullMarked
package dev.steppe.jobspec.cron;

import org.jspecify.annotations.NullMarked;
