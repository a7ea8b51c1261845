/** Jobs, their versions and diffs, and the requests that change them. */
@NullMarked
package dev.steppe.wire.job;

import org.jspecify.annotations.NullMarked;
