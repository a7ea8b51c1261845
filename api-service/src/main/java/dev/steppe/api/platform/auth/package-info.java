/** Who makes a request, and whether a route lets them. */
@NullMarked
package dev.steppe.api.platform.auth;

import org.jspecify.annotations.NullMarked;
