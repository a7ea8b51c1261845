/** The functions that an expression can call. */
@NullMarked
package dev.steppe.jobspec.hcl.function;

import org.jspecify.annotations.NullMarked;
