/** How servers make themselves known: to operators, to Consul and to Prometheus. */
@NullMarked
package dev.steppe.api.server;

import org.jspecify.annotations.NullMarked;
