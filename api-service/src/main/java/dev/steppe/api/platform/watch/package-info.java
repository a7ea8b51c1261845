/** Topics, and waiting for a commit to touch one: what blocking queries rest on. */
@NullMarked
package dev.steppe.api.platform.watch;

import org.jspecify.annotations.NullMarked;
