/** Builds the OpenAPI document from the routes and the wire records. */
@NullMarked
package dev.steppe.api.platform.openapi;

import org.jspecify.annotations.NullMarked;
