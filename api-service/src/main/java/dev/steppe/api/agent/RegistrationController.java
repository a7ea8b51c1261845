package dev.steppe.api.agent;

import dev.steppe.api.node.NodeSessions;
import dev.steppe.api.platform.auth.Allow;
import dev.steppe.api.platform.auth.Who;
import dev.steppe.api.service.NodeRegistrations;
import dev.steppe.wire.protocol.Protocol;
import dev.steppe.wire.protocol.Registrations;
import io.swagger.v3.oas.annotations.Hidden;
import org.springframework.http.MediaType;
import org.springframework.web.bind.annotation.PostMapping;
import org.springframework.web.bind.annotation.RequestBody;
import org.springframework.web.bind.annotation.RequestMapping;
import org.springframework.web.bind.annotation.RestController;

/** The routes through which a node's sync loop reaches its store. */
@Hidden
@Allow(Who.THE_NODE)
@RestController
@RequestMapping(path = Protocol.BASE, produces = MediaType.APPLICATION_JSON_VALUE)
class RegistrationController {
  private final NodeRegistrations registrations;

  RegistrationController(NodeRegistrations registrations) {
    this.registrations = registrations;
  }

  @PostMapping(Protocol.REGISTRATIONS)
  byte[] registrations(NodeSessions.Credentials caller, @RequestBody byte[] body) {
    return Protocol.encode(
        registrations.await(caller, AgentController.read(body, Registrations.Request.class)));
  }

  @PostMapping(Protocol.OBSERVATIONS)
  byte[] observations(NodeSessions.Credentials caller, @RequestBody byte[] body) {
    return Protocol.encode(
        registrations.accept(caller, AgentController.read(body, Registrations.News.class)));
  }
}
