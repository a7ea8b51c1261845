/** Renders templates before a task starts, and again when what they read changes. */
@NullMarked
package dev.steppe.agent.template;

import org.jspecify.annotations.NullMarked;
