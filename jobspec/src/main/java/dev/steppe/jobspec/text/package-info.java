/** Text as people save it and mistype it. */
@NullMarked
package dev.steppe.jobspec.text;

import org.jspecify.annotations.NullMarked;
