/** Nodes, pools and drains. */
@NullMarked
package dev.steppe.wire.node;

import org.jspecify.annotations.NullMarked;
