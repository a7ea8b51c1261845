/** The jobs list and the job page. */
@NullMarked
package dev.steppe.ui.job;

import org.jspecify.annotations.NullMarked;
