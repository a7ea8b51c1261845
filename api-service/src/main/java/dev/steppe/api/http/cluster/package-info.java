/** Routes about the cluster as a whole: search, members, namespaces and housekeeping. */
@NullMarked
package dev.steppe.api.http.cluster;

import org.jspecify.annotations.NullMarked;
