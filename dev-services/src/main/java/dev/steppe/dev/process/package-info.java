/** Finding, running and supervising the programs that a local cluster needs. */
@NullMarked
package dev.steppe.dev.process;

import org.jspecify.annotations.NullMarked;
