/** Holds one real server under simulated nodes and waiting clients. */
@NullMarked
package dev.steppe.benchmarks.load;

import org.jspecify.annotations.NullMarked;
