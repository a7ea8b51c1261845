/** The service instances that an allocation offers, resolved from its job, grant and node. */
@NullMarked
package dev.steppe.core.service;

import org.jspecify.annotations.NullMarked;
