/** Threads, timers and time limits. */
@NullMarked
package dev.steppe.agent.concurrent;

import org.jspecify.annotations.NullMarked;
