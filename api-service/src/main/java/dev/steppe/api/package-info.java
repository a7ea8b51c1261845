/** The server role. It owns the schema, and is the only role that migrates it. */
@NullMarked
package dev.steppe.api;

import org.jspecify.annotations.NullMarked;
