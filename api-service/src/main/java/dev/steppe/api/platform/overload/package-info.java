/** Shares the server among requests, and sheds those that it has no room for. */
@NullMarked
package dev.steppe.api.platform.overload;

import org.jspecify.annotations.NullMarked;
