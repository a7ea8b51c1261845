/** The commands for variables. */
@NullMarked
package dev.steppe.cli.client.variable;

import org.jspecify.annotations.NullMarked;
