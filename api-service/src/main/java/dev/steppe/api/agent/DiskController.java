package dev.steppe.api.agent;

import dev.steppe.api.node.NodeSessions;
import dev.steppe.api.platform.auth.Allow;
import dev.steppe.api.platform.auth.Who;
import dev.steppe.api.platform.web.RequestFields;
import dev.steppe.api.task.DiskMigrations;
import dev.steppe.wire.protocol.DiskRequest;
import dev.steppe.wire.protocol.Protocol;
import io.swagger.v3.oas.annotations.Hidden;
import jakarta.servlet.http.HttpServletResponse;
import java.util.UUID;
import org.springframework.web.bind.annotation.PostMapping;
import org.springframework.web.bind.annotation.RequestBody;
import org.springframework.web.bind.annotation.RequestMapping;
import org.springframework.web.bind.annotation.RestController;

@Hidden
@Allow(Who.THE_NODE)
@RestController
@RequestMapping(Protocol.BASE)
class DiskController {
  private final NodeSessions sessions;
  private final DiskMigrations migrations;

  DiskController(NodeSessions sessions, DiskMigrations migrations) {
    this.sessions = sessions;
    this.migrations = migrations;
  }

  @PostMapping(Protocol.DISK)
  void disk(NodeSessions.Credentials caller, @RequestBody byte[] body, HttpServletResponse response)
      throws InterruptedException {
    sessions.authenticate(caller);
    UUID heir =
        RequestFields.required(
            AgentController.read(body, DiskRequest.class).allocation(), "allocation");
    migrations.send(caller.node(), heir, response);
  }
}
