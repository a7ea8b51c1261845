package dev.steppe.wire.service;

import dev.steppe.wire.json.Wire;
import java.util.List;

/** A namespace's services whose provider is {@code nomad}. */
@Wire
public record ServiceList(String namespace, List<ServiceStub> services) {

  /** A service, with the tags of all its instances. */
  @Wire
  public record ServiceStub(String serviceName, List<String> tags) {}
}
