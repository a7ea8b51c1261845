/** The settings that each task driver takes in its {@code config} block. */
@NullMarked
package dev.steppe.jobspec.driver;

import org.jspecify.annotations.NullMarked;
