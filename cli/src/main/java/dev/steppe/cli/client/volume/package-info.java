/** The commands for volumes and CSI plugins. */
@NullMarked
package dev.steppe.cli.client.volume;

import org.jspecify.annotations.NullMarked;
