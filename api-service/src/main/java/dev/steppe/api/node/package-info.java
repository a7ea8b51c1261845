/** Nodes: joining, heartbeats, drains and eligibility. */
@NullMarked
package dev.steppe.api.node;

import org.jspecify.annotations.NullMarked;
