/** The event stream, and the audit trail's route. */
@NullMarked
package dev.steppe.api.http.event;

import org.jspecify.annotations.NullMarked;
