/** Parsers for HCL's native and JSON syntaxes, and the tree of expressions they make. */
@NullMarked
package dev.steppe.jobspec.hcl.syntax;

import org.jspecify.annotations.NullMarked;
