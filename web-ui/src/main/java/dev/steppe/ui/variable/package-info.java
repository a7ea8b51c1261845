/** Variables, whose values stay hidden until they are asked for. */
@NullMarked
package dev.steppe.ui.variable;

import org.jspecify.annotations.NullMarked;
