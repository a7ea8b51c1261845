/** Runs tasks as plain processes of the host. */
@NullMarked
package dev.steppe.agent.driver.rawexec;

import org.jspecify.annotations.NullMarked;
