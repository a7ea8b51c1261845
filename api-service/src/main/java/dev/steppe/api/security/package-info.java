/** Who is calling, and whether a route lets them in. */
@NullMarked
package dev.steppe.api.security;

import org.jspecify.annotations.NullMarked;
