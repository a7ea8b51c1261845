/** What a node decides about the tasks that it runs: their environment, order and restarts. */
@NullMarked
package dev.steppe.core.runtime;

import org.jspecify.annotations.NullMarked;
