/** What is wrong with a job or the cluster, and why. */
@NullMarked
package dev.steppe.core.problem;

import org.jspecify.annotations.NullMarked;
