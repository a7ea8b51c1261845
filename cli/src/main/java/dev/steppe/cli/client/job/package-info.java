/** The job commands. */
@NullMarked
package dev.steppe.cli.client.job;

import org.jspecify.annotations.NullMarked;
