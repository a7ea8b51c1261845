/** Says what is wrong with a job or the cluster. */
@NullMarked
package dev.steppe.api.problem;

import org.jspecify.annotations.NullMarked;
