/** Notifications, and the webhooks that they are sent to. */
@NullMarked
package dev.steppe.api.webhook;

import org.jspecify.annotations.NullMarked;
