/** Decides the fewest writes that bring a Consul agent in step, without disturbing its health. */
@NullMarked
package dev.steppe.core.consul;

import org.jspecify.annotations.NullMarked;
