/** The routes and wire records of tokens and policies. */
@NullMarked
package dev.steppe.api.http.acl;

import org.jspecify.annotations.NullMarked;
