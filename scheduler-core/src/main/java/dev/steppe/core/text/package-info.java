/** Text as people save it and mistype it. */
@NullMarked
package dev.steppe.core.text;

import org.jspecify.annotations.NullMarked;
