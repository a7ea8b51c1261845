/** The dashboard at {@code /ui}. */
@NullMarked
package dev.steppe.ui;

import org.jspecify.annotations.NullMarked;
