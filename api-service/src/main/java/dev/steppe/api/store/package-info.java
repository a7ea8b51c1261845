/** How state is committed to PostgreSQL, and how readers learn that it changed. */
@NullMarked
package dev.steppe.api.store;

import org.jspecify.annotations.NullMarked;
