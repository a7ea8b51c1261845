/** Auth methods and binding rules, and signing in with them. */
@NullMarked
package dev.steppe.api.login;

import org.jspecify.annotations.NullMarked;
