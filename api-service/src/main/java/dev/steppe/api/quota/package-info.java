/** The routes of quotas and of their use. */
@NullMarked
package dev.steppe.api.quota;

import org.jspecify.annotations.NullMarked;
