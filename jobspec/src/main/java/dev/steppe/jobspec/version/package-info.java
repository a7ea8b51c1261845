/** Version numbers and the ranges that constraints name. */
@NullMarked
package dev.steppe.jobspec.version;

import org.jspecify.annotations.NullMarked;
