/** What the scheduler knows about a cluster: jobs, nodes, allocations and deployments. */
@NullMarked
package dev.steppe.core.cluster;

import org.jspecify.annotations.NullMarked;
