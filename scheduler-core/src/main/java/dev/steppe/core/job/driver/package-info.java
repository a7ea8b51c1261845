/** The settings that each task driver takes in its {@code config} block. */
@NullMarked
package dev.steppe.core.job.driver;

import org.jspecify.annotations.NullMarked;
