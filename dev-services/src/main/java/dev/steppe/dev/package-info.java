/** The folder in which a local cluster keeps everything. */
@NullMarked
package dev.steppe.dev;

import org.jspecify.annotations.NullMarked;
