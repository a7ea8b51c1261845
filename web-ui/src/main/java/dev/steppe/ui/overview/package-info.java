/** The first page: what needs attention. */
@NullMarked
package dev.steppe.ui.overview;

import org.jspecify.annotations.NullMarked;
