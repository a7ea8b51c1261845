/** The OpenAPI document at /v3/api-docs. */
@NullMarked
package dev.steppe.api.http.openapi;

import org.jspecify.annotations.NullMarked;
