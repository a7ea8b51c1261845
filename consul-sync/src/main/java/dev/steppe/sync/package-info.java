/** The sync worker: makes Consul agents match the desired registrations, and reports health. */
@NullMarked
package dev.steppe.sync;

import org.jspecify.annotations.NullMarked;
