/** Jobs: reading, submitting and changing them. The public records are the wire shapes. */
@NullMarked
package dev.steppe.api.http.job;

import org.jspecify.annotations.NullMarked;
