package dev.steppe.jobspec.template;

import static dev.steppe.jobspec.template.ResponseReader.sorted;
import static dev.steppe.jobspec.template.ResponseReader.text;
import static dev.steppe.jobspec.template.ResponseReader.textMap;
import static dev.steppe.jobspec.template.ResponseReader.whole;

import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.node.NullNode;

/** Consul's catalog entries, with the fields that templates know them by. */
final class ConsulObjects {
  private ConsulObjects() {}

  /** The worst status of an instance's checks. */
  static String status(JsonNode entry) {
    List<String> statuses =
        entry
            .path("Checks")
            .valueStream()
            .map(check ->
                text(check, "CheckID").matches("_node_maintenance|_service_maintenance:.*")
                    ? "maintenance"
                    : text(check, "Status"))
            .toList();
    return Stream.of("maintenance", "critical", "warning")
        .filter(statuses::contains)
        .findFirst()
        .orElse("passing");
  }

  static Struct instance(JsonNode entry) {
    JsonNode node = entry.path("Node");
    JsonNode service = entry.path("Service");
    JsonNode weights = service.path("Weights");
    return Struct.of(
        "Node", text(node, "Node"),
        "NodeID", text(node, "ID"),
        "NodeAddress", text(node, "Address"),
        "NodeTaggedAddresses", textMap(node.path("TaggedAddresses")),
        "NodeMeta", textMap(node.path("Meta")),
        "ServiceMeta", textMap(service.path("Meta")),
        "Address", text(text(service, "Address").isEmpty() ? node : service, "Address"),
        "ServiceTaggedAddresses", addresses(service.path("TaggedAddresses")),
        "ID", text(service, "ID"),
        "Name", text(service, "Service"),
        "Tags", sorted(service.path("Tags")),
        "Checks", entry.path("Checks").valueStream().map(ConsulObjects::check).toList(),
        "Status", status(entry),
        "Port", whole(service, "Port"),
        "Weights",
            Struct.of("Passing", whole(weights, "Passing"), "Warning", whole(weights, "Warning")));
  }

  static Struct node(JsonNode node) {
    return Struct.of(
        "ID", text(node, "ID"),
        "Node", text(node, "Node"),
        "Address", text(node, "Address"),
        "Datacenter", text(node, "Datacenter"),
        "TaggedAddresses", textMap(node.path("TaggedAddresses")),
        "Meta", textMap(node.path("Meta")));
  }

  /** A service as its node lists it. */
  static Struct ofNode(JsonNode service) {
    return Struct.of(
        "ID", text(service, "ID"),
        "Service", text(service, "Service"),
        "Tags", sorted(service.path("Tags")),
        "Meta", textMap(service.path("Meta")),
        "Port", whole(service, "Port"),
        "Address", text(service, "Address"),
        "EnableTagOverride", service.path("EnableTagOverride").booleanValue(false));
  }

  private static Struct check(JsonNode check) {
    Map<String, Object> fields = new LinkedHashMap<>();
    Stream.of(
            "Node",
            "CheckID",
            "Name",
            "Status",
            "Notes",
            "Output",
            "ServiceID",
            "ServiceName",
            "Type")
        .forEach(name -> fields.put(name, text(check, name)));
    return new Struct(fields, null);
  }

  private static Dict addresses(JsonNode tagged) {
    Dict addresses = Dict.of(Map.of(), address(NullNode.getInstance()));
    tagged.forEachEntry((tag, address) -> addresses.entries().put(tag, address(address)));
    return addresses;
  }

  private static Struct address(JsonNode address) {
    return Struct.of("Address", text(address, "Address"), "Port", whole(address, "Port"));
  }
}
