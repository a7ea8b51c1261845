/** Nodes, their use and their drains. */
@NullMarked
package dev.steppe.ui.node;

import org.jspecify.annotations.NullMarked;
