/** CSI plugins and the volumes that they mount, and dynamic host volumes. */
@NullMarked
package dev.steppe.agent.volume;

import org.jspecify.annotations.NullMarked;
