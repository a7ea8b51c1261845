/** The functions that an expression can call. */
@NullMarked
package dev.steppe.core.hcl.function;

import org.jspecify.annotations.NullMarked;
