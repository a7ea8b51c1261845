/** Work that runs beside the requests. */
@NullMarked
package dev.steppe.api.platform.background;

import org.jspecify.annotations.NullMarked;
