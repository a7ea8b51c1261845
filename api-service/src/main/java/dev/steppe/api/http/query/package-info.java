/** The query parameters and response headers that Nomad's routes have in common. */
@NullMarked
package dev.steppe.api.http.query;

import org.jspecify.annotations.NullMarked;
