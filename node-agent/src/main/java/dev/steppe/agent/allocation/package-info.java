/** Carries out the decisions about each allocation, and keeps its record. */
@NullMarked
package dev.steppe.agent.allocation;

import org.jspecify.annotations.NullMarked;
