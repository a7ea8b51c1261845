package dev.steppe.wire.variable;

import dev.steppe.wire.json.Wire;

/** A key that encrypts variables, without the key itself. */
@Wire
public record RootKeyView(
    String keyId,
    String algorithm,
    long createTime,
    long createIndex,
    long modifyIndex,
    String state) {}
