/** The search box. */
@NullMarked
package dev.steppe.ui.search;

import org.jspecify.annotations.NullMarked;
