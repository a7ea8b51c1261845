/** The drivers whose tasks are the host's own processes: {@code raw_exec} and {@code exec}. */
@NullMarked
package dev.steppe.agent.driver.process;

import org.jspecify.annotations.NullMarked;
