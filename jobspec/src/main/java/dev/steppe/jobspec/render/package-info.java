/** Writes jobs as Nomad's JSON, as HCL, and as reference pages. */
@NullMarked
package dev.steppe.jobspec.render;

import org.jspecify.annotations.NullMarked;
