/** Commits, and the stored form of documents. */
@NullMarked
package dev.steppe.api.platform.db;

import org.jspecify.annotations.NullMarked;
