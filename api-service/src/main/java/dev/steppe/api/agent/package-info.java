/** The routes that node agents call. */
@NullMarked
package dev.steppe.api.agent;

import org.jspecify.annotations.NullMarked;
