/** Commands that prepare other systems for Steppe. */
@NullMarked
package dev.steppe.cli.setup;

import org.jspecify.annotations.NullMarked;
