/** Tokens and policies. */
@NullMarked
package dev.steppe.wire.acl;

import org.jspecify.annotations.NullMarked;
