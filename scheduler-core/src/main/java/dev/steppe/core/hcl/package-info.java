/** The HCL2 language as Nomad uses it: reading a document, and writing values back. */
@NullMarked
package dev.steppe.core.hcl;

import org.jspecify.annotations.NullMarked;
