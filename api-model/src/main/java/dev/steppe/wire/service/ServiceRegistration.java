package dev.steppe.wire.service;

import dev.steppe.wire.json.Wire;
import java.util.List;
import java.util.UUID;

/** An instance of a service whose provider is {@code nomad}. */
@Wire
public record ServiceRegistration(
    String id,
    String serviceName,
    String namespace,
    UUID nodeId,
    String datacenter,
    String jobId,
    UUID allocId,
    List<String> tags,
    String address,
    int port,
    long createIndex,
    long modifyIndex) {}
