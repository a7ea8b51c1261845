/** The variables that an allocation's tasks, services and constraints can name. */
@NullMarked
package dev.steppe.core.environment;

import org.jspecify.annotations.NullMarked;
