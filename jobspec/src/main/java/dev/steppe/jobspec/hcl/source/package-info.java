/** Source text, places in it, and the errors that point at them. */
@NullMarked
package dev.steppe.jobspec.hcl.source;

import org.jspecify.annotations.NullMarked;
