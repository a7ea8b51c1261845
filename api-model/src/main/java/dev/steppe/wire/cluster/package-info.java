/** Namespaces, servers and search. */
@NullMarked
package dev.steppe.wire.cluster;

import org.jspecify.annotations.NullMarked;
