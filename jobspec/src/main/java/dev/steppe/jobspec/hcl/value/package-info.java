/** HCL's values, their types, and the conversions between them. */
@NullMarked
package dev.steppe.jobspec.hcl.value;

import org.jspecify.annotations.NullMarked;
