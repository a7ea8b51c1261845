/** Attaches groups to the networks that the node's CNI plugins make. */
@NullMarked
package dev.steppe.agent.cni;

import org.jspecify.annotations.NullMarked;
