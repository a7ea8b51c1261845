/** Source text, places in it, and the errors that point at them. */
@NullMarked
package dev.steppe.core.hcl.source;

import org.jspecify.annotations.NullMarked;
