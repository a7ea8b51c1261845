/** The routes that agents call, and those that are passed on to them. */
@NullMarked
package dev.steppe.api.agent;

import org.jspecify.annotations.NullMarked;
