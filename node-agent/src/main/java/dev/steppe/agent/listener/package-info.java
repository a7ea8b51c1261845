/** Serves logs, files and task controls to the servers. */
@NullMarked
package dev.steppe.agent.listener;

import org.jspecify.annotations.NullMarked;
