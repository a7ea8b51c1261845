package dev.steppe.wire.cluster;

import dev.steppe.wire.json.Wire;
import java.util.List;
import java.util.Map;

/** The servers that share the database, and the name of the one that answered. */
@Wire
public record MembersResponse(String serverName, String serverRegion, List<Member> members) {

  /** A server. */
  @Wire
  public record Member(
      String name, String addr, int port, String status, Map<String, String> tags) {}
}
