/** Certificates and keys on disk. */
@NullMarked
package dev.steppe.api.platform.tls;

import org.jspecify.annotations.NullMarked;
