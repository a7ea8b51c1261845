/** Decides what a node does next for an allocation's tasks, with no clock, threads or I/O. */
@NullMarked
package dev.steppe.agent.supervision;

import org.jspecify.annotations.NullMarked;
