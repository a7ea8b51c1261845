/** Text for people: colour, tables, times. */
@NullMarked
package dev.steppe.cli.client.output;

import org.jspecify.annotations.NullMarked;
