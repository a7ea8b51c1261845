package dev.steppe.wire.job;

import dev.steppe.wire.json.Wire;
import java.util.Map;

/** A {@code scaling} block, as an autoscaler reads it. */
@Wire
public record ScalingPolicyView(
    String id,
    String type,
    boolean enabled,
    Map<String, String> target,
    int min,
    int max,
    Map<String, Object> policy,
    long createIndex,
    long modifyIndex) {

  /** A policy in a list, which may be read by those who may not read the policy. */
  @Wire
  public record ScalingPolicyStub(
      String id,
      String type,
      boolean enabled,
      Map<String, String> target,
      long createIndex,
      long modifyIndex) {}

  public ScalingPolicyStub stub() {
    return new ScalingPolicyStub(id, type, enabled, target, createIndex, modifyIndex);
  }
}
