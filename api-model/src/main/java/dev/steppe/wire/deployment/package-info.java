/** Deployments. */
@NullMarked
package dev.steppe.wire.deployment;

import org.jspecify.annotations.NullMarked;
