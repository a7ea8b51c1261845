/** HCL's values, their types, and the conversions between them. */
@NullMarked
package dev.steppe.core.hcl.value;

import org.jspecify.annotations.NullMarked;
