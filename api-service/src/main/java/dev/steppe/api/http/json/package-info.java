/** How wire records become JSON. Free of Spring, so that clients can share it. */
@NullMarked
package dev.steppe.api.http.json;

import org.jspecify.annotations.NullMarked;
