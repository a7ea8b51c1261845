package dev.steppe.api.platform.web;

import dev.steppe.api.platform.error.Refusal;
import dev.steppe.jobspec.read.ZeroValues;
import dev.steppe.jobspec.text.Names;
import dev.steppe.wire.json.Wire;
import dev.steppe.wire.json.WireNames;
import java.util.List;
import java.util.stream.Stream;
import tools.jackson.core.JsonParser;
import tools.jackson.databind.DeserializationContext;
import tools.jackson.databind.ValueDeserializer;
import tools.jackson.databind.deser.DeserializationProblemHandler;

/** Refuses a key of a request that Steppe does not know, unless it asks for nothing. */
final class UnknownKeys extends DeserializationProblemHandler {
  /**
   * What Nomad's clients repeat from the URL and the headers, or send back from an answer. {@code
   * PolicyOverride} overrides Sentinel's policies, of which there are none. {@code Diff} stays in a
   * body that is planned and then run. Before 1.10, {@code nomad job revert} passes on its shell's
   * tokens for Consul and Vault, which only prove a right that Steppe does not ask for.
   */
  private static final List<String> REDUNDANT =
      List.of(
          "Region",
          "Namespace",
          "SecretID",
          "JobID",
          "NodeID",
          "DeploymentID",
          "CreateIndex",
          "ModifyIndex",
          "CreateTime",
          "ModifyTime",
          "Hash",
          "PolicyOverride",
          "ConsulToken",
          "VaultToken",
          "Diff");

  @Override
  public boolean handleUnknownProperty(
      DeserializationContext context,
      JsonParser parser,
      ValueDeserializer<?> deserializer,
      Object target,
      String key) {
    Class<?> type = target instanceof Class<?> named ? named : target.getClass();
    if (!ZeroValues.isZero(context.readTree(parser))
        && Stream.concat(REDUNDANT.stream(), skippedKeys(type)).noneMatch(key::equalsIgnoreCase)) {
      throw Refusal.invalid(
          "The request's field %s is not supported. Leave it out.".formatted(Names.quoted(key)));
    }
    return true;
  }

  private static Stream<String> skippedKeys(Class<?> request) {
    return Stream.ofNullable(request.getAnnotation(Wire.class))
        .flatMap(wire -> Stream.of(wire.skipping()))
        .flatMap(answer -> Stream.of(answer.getRecordComponents()))
        .map(WireNames::of);
  }
}
