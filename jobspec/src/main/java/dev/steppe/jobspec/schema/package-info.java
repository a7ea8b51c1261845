/** The field declarations, resolved once, and the generic forms that every other part works on. */
@NullMarked
package dev.steppe.jobspec.schema;

import org.jspecify.annotations.NullMarked;
