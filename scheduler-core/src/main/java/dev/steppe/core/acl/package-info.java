/** Access policies: reading them, and deciding what they allow. */
@NullMarked
package dev.steppe.core.acl;

import org.jspecify.annotations.NullMarked;
