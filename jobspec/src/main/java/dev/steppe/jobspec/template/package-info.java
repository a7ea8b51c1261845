/** The language of {@code template} blocks: Go's syntax, with consul-template's functions. */
@NullMarked
package dev.steppe.jobspec.template;

import org.jspecify.annotations.NullMarked;
