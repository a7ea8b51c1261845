/** Nomad's conventions for requests and answers. */
@NullMarked
package dev.steppe.api.platform.web;

import org.jspecify.annotations.NullMarked;
