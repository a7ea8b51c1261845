/** A document after evaluation: attributes and blocks, with no expressions left. */
@NullMarked
package dev.steppe.jobspec.hcl.tree;

import org.jspecify.annotations.NullMarked;
