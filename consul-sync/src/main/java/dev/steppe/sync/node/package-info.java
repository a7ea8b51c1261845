/** Runs the loop on a node, over a store on its disk that is kept in step through the API. */
@NullMarked
package dev.steppe.sync.node;

import org.jspecify.annotations.NullMarked;
