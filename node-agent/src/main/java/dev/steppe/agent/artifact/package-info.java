/** Downloads a task's artifacts and unpacks them. */
@NullMarked
package dev.steppe.agent.artifact;

import org.jspecify.annotations.NullMarked;
