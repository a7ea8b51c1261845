package dev.steppe.api.http.cluster;

import dev.steppe.api.http.json.Wire;
import java.util.List;
import java.util.Map;

/** The server that answered. Servers share a database, and do not know of each other. */
@Wire
public record MembersResponse(String serverName, String serverRegion, List<Member> members) {

  /** A server. */
  @Wire
  public record Member(
      String name, String addr, int port, String status, Map<String, String> tags) {}
}
