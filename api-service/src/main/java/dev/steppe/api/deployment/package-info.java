/** Stored deployments. */
@NullMarked
package dev.steppe.api.deployment;

import org.jspecify.annotations.NullMarked;
