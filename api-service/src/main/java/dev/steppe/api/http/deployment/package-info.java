/** Deployments. The public records are the wire shapes. */
@NullMarked
package dev.steppe.api.http.deployment;

import org.jspecify.annotations.NullMarked;
