package dev.steppe.wire.acl;

import dev.steppe.wire.json.Wire;

/** The token that a one-time token stood for, with its secret. */
@Wire
public record ExchangeResponse(long index, TokenView token) {}
