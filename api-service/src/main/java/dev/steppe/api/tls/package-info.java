/** Certificates: the server's own, and those it trusts. */
@NullMarked
package dev.steppe.api.tls;

import org.jspecify.annotations.NullMarked;
