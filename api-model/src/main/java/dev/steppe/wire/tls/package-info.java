/** What servers and agents share of TLS. */
@NullMarked
package dev.steppe.wire.tls;

import org.jspecify.annotations.NullMarked;
