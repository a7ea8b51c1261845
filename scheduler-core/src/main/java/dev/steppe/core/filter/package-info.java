/** Filter expressions, in the language that HashiCorp's tools share (go-bexpr). */
@NullMarked
package dev.steppe.core.filter;

import org.jspecify.annotations.NullMarked;
