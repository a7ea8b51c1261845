/** The commands that make certificates. They ask no server. */
@NullMarked
package dev.steppe.cli.tls;

import org.jspecify.annotations.NullMarked;
