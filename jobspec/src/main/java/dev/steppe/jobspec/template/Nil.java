package dev.steppe.jobspec.template;

/** No value, such as a missing key or JSON's null. */
record Nil() {}
