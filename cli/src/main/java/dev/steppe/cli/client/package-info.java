/** The commands that talk to a server. They load no Spring, so that they start quickly. */
@NullMarked
package dev.steppe.cli.client;

import org.jspecify.annotations.NullMarked;
