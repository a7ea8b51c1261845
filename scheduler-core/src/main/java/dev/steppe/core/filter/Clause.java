package dev.steppe.core.filter;

import com.google.re2j.Pattern;
import java.util.List;

/** A part of a parsed expression. Negated operators, and `all`, are written with {@link Not}. */
sealed interface Clause {
  record And(List<Clause> parts) implements Clause {}

  record Or(List<Clause> parts) implements Clause {}

  record Not(Clause inner) implements Clause {}

  record Equal(List<String> path, String value) implements Clause {}

  record Contains(List<String> path, String value) implements Clause {}

  record Matches(List<String> path, Pattern pattern) implements Clause {}

  record Empty(List<String> path) implements Clause {}

  record Nil(List<String> path) implements Clause {}

  /** One name is a list's item or a map's key. Two are the index or key, and the item. */
  record Any(List<String> path, List<String> names, Clause body) implements Clause {}
}
