/** Following and steering deployments and evaluations. */
@NullMarked
package dev.steppe.cli.client.rollout;

import org.jspecify.annotations.NullMarked;
