/** Tokens and policies. */
@NullMarked
package dev.steppe.api.acl;

import org.jspecify.annotations.NullMarked;
