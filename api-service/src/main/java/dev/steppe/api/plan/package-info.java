/** The routes that plan, and a plan in Nomad's shape. */
@NullMarked
package dev.steppe.api.plan;

import org.jspecify.annotations.NullMarked;
