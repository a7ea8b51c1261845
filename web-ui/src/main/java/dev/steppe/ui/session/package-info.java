/** Signing in, and what guards every page. */
@NullMarked
package dev.steppe.ui.session;

import org.jspecify.annotations.NullMarked;
