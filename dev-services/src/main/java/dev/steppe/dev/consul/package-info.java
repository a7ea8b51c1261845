/** A local Consul. */
@NullMarked
package dev.steppe.dev.consul;

import org.jspecify.annotations.NullMarked;
