/** Nodes and their pools. The public records are the wire shapes. */
@NullMarked
package dev.steppe.api.http.node;

import org.jspecify.annotations.NullMarked;
