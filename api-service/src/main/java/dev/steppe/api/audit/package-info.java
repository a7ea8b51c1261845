/** The audit trail: who changed what, and when. */
@NullMarked
package dev.steppe.api.audit;

import org.jspecify.annotations.NullMarked;
