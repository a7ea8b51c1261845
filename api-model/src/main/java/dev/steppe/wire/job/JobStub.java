package dev.steppe.wire.job;

import com.fasterxml.jackson.annotation.JsonInclude;
import dev.steppe.wire.json.Wire;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** A job in a list. */
@Wire
public record JobStub(
    String id,
    String parentId,
    String name,
    String namespace,
    List<String> datacenters,
    String nodePool,
    String type,
    int priority,
    boolean periodic,
    boolean parameterizedJob,
    boolean stop,
    String status,
    String statusDescription,
    JobSummaryView jobSummary,
    @JsonInclude(JsonInclude.Include.NON_NULL) @Nullable Map<String, String> meta,
    long createIndex,
    long modifyIndex,
    long jobModifyIndex,
    long submitTime) {}
