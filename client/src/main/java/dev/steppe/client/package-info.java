/** A typed client of the API, and of the protocol that nodes speak. */
@NullMarked
package dev.steppe.client;

import org.jspecify.annotations.NullMarked;
