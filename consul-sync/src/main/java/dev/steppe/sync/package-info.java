/** The loop that makes a Consul agent match the desired registrations, and reports health. */
@NullMarked
package dev.steppe.sync;

import org.jspecify.annotations.NullMarked;
