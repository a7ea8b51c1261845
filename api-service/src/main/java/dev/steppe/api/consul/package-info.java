/** Service discovery on the server: desired registrations out, health in, and the routes. */
@NullMarked
package dev.steppe.api.consul;

import org.jspecify.annotations.NullMarked;
