package dev.steppe.api.agent;

import dev.steppe.api.node.NodeSessions;
import dev.steppe.api.platform.auth.Allow;
import dev.steppe.api.platform.auth.Who;
import dev.steppe.api.storage.Attachments;
import dev.steppe.wire.protocol.Protocol;
import dev.steppe.wire.protocol.VolumeCalls;
import io.swagger.v3.oas.annotations.Hidden;
import org.springframework.http.MediaType;
import org.springframework.web.bind.annotation.PostMapping;
import org.springframework.web.bind.annotation.RequestBody;
import org.springframework.web.bind.annotation.RequestMapping;
import org.springframework.web.bind.annotation.RestController;

/** Where a node asks for leave to mount a CSI volume. */
@Hidden
@Allow(Who.THE_NODE)
@RestController
@RequestMapping(path = Protocol.BASE, produces = MediaType.APPLICATION_JSON_VALUE)
class AttachController {
  private final NodeSessions sessions;
  private final Attachments attachments;

  AttachController(NodeSessions sessions, Attachments attachments) {
    this.sessions = sessions;
    this.attachments = attachments;
  }

  @PostMapping(Protocol.ATTACH)
  byte[] attach(NodeSessions.Credentials caller, @RequestBody byte[] body) {
    sessions.authenticate(caller);
    return Protocol.encode(
        attachments.attach(caller.node(), AgentController.read(body, VolumeCalls.ClaimRef.class)));
  }
}
