package dev.steppe.wire.acl;

import dev.steppe.wire.json.Wire;

/** A policy. {@code Rules} is its text, in HCL or JSON. */
@Wire
public record PolicyView(
    String name, String description, String rules, long createIndex, long modifyIndex) {}
