/** Times the core's placement with JMH. */
@NullMarked
package dev.steppe.benchmarks.placement;

import org.jspecify.annotations.NullMarked;
