/** What tasks and the machine use, measured when asked. */
@NullMarked
package dev.steppe.agent.usage;

import org.jspecify.annotations.NullMarked;
