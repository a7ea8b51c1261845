/** Planning a job, applying a saved plan, and finding drift. */
@NullMarked
package dev.steppe.cli.client.plan;

import org.jspecify.annotations.NullMarked;
