/** The sync worker: runs the loop for the nodes that do not run it themselves. */
@NullMarked
package dev.steppe.sync.worker;

import org.jspecify.annotations.NullMarked;
