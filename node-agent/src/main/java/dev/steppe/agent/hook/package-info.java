/** What must be in place before a task starts, and be kept up while it runs. */
@NullMarked
package dev.steppe.agent.hook;

import org.jspecify.annotations.NullMarked;
