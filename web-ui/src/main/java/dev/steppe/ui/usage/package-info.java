/** What allocations and nodes use now, against what is reserved. */
@NullMarked
package dev.steppe.ui.usage;

import org.jspecify.annotations.NullMarked;
