/** The HTTP API: Nomad's wire format over the server's services, one sub-package per feature. */
@NullMarked
package dev.steppe.api.http;

import org.jspecify.annotations.NullMarked;
