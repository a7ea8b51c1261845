/** The HCL2 language as Nomad uses it: reading a document, and writing values back. */
@NullMarked
package dev.steppe.jobspec.hcl;

import org.jspecify.annotations.NullMarked;
