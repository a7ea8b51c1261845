/** The signed tokens that say which task holds them, and the keys that sign those. */
@NullMarked
package dev.steppe.api.identity;

import org.jspecify.annotations.NullMarked;
