/** Turns a parsed document into values: expressions, variables, locals and dynamic blocks. */
@NullMarked
package dev.steppe.jobspec.hcl.eval;

import org.jspecify.annotations.NullMarked;
