/** How the API's records are spelled in JSON. */
@NullMarked
package dev.steppe.wire.json;

import org.jspecify.annotations.NullMarked;
