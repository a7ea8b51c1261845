/** The commands about nodes, services and the cluster as a whole. */
@NullMarked
package dev.steppe.cli.client.cluster;

import org.jspecify.annotations.NullMarked;
