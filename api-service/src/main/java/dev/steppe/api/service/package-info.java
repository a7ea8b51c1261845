/** Services: what Consul should hold and what it showed, and Nomad's own catalog. */
@NullMarked
package dev.steppe.api.service;

import org.jspecify.annotations.NullMarked;
