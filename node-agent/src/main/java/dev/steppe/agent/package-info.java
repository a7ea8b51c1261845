/** The agent that runs tasks on one machine. */
@NullMarked
package dev.steppe.agent;

import org.jspecify.annotations.NullMarked;
