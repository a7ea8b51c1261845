/** The commands that move a cluster over from Nomad. */
@NullMarked
package dev.steppe.cli.importing;

import org.jspecify.annotations.NullMarked;
