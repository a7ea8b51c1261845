/** The JSON shapes of services: Nomad's own catalog, and how each instance stands in Consul. */
@NullMarked
package dev.steppe.api.http.service;

import org.jspecify.annotations.NullMarked;
