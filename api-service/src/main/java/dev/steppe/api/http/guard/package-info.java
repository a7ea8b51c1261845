/** What every request passes before it reaches a controller. */
@NullMarked
package dev.steppe.api.http.guard;

import org.jspecify.annotations.NullMarked;
