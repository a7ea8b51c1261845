/** The loop's store in PostgreSQL, which a worker uses itself and a server on behalf of nodes. */
@NullMarked
package dev.steppe.sync.sql;

import org.jspecify.annotations.NullMarked;
