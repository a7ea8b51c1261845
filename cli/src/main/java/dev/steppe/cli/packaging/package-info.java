/** A step of the build. */
@NullMarked
package dev.steppe.cli.packaging;

import org.jspecify.annotations.NullMarked;
