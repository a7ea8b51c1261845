/** Plans: what a change would do. The public records are the wire shapes. */
@NullMarked
package dev.steppe.api.http.plan;

import org.jspecify.annotations.NullMarked;
