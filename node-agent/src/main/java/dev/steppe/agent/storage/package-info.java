/** The agent's data folder. */
@NullMarked
package dev.steppe.agent.storage;

import org.jspecify.annotations.NullMarked;
