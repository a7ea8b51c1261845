/** The calls that Steppe makes to a Consul agent. */
@NullMarked
package dev.steppe.consul;

import org.jspecify.annotations.NullMarked;
