/** The allocation commands. */
@NullMarked
package dev.steppe.cli.client.alloc;

import org.jspecify.annotations.NullMarked;
