/** What runs a task's process, whatever the technology. */
@NullMarked
package dev.steppe.agent.driver;

import org.jspecify.annotations.NullMarked;
