/** The event stream and the audit trail. */
@NullMarked
package dev.steppe.wire.event;

import org.jspecify.annotations.NullMarked;
