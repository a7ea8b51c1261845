/** What all pages share. */
@NullMarked
package dev.steppe.ui.page;

import org.jspecify.annotations.NullMarked;
