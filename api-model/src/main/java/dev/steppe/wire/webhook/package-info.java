/** Webhooks, as their routes show them. */
@NullMarked
package dev.steppe.wire.webhook;

import org.jspecify.annotations.NullMarked;
