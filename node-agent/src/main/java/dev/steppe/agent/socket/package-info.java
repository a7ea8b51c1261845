/** Sockets through which a task reaches what lies outside its own network. */
@NullMarked
package dev.steppe.agent.socket;

import org.jspecify.annotations.NullMarked;
