/** Logs, files, signals, usage and commands of running tasks, which their node answers. */
@NullMarked
package dev.steppe.api.task;

import org.jspecify.annotations.NullMarked;
