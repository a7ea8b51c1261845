/** A local PostgreSQL. */
@NullMarked
package dev.steppe.dev.postgres;

import org.jspecify.annotations.NullMarked;
