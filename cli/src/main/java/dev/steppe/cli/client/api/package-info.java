/** Calls to a server's API. */
@NullMarked
package dev.steppe.cli.client.api;

import org.jspecify.annotations.NullMarked;
