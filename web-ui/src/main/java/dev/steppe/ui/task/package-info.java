/** A task's files, and a terminal in it. */
@NullMarked
package dev.steppe.ui.task;

import org.jspecify.annotations.NullMarked;
