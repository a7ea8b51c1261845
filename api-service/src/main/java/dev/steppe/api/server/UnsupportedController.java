package dev.steppe.api.server;

import dev.steppe.api.platform.auth.Allow;
import dev.steppe.api.platform.auth.Who;
import io.swagger.v3.oas.annotations.Hidden;
import org.springframework.http.HttpStatus;
import org.springframework.web.bind.annotation.RequestMapping;
import org.springframework.web.bind.annotation.RestController;
import org.springframework.web.server.ResponseStatusException;

/**
 * Names the parts of Nomad's API that Steppe does not have, so that no client mistakes them for a
 * missing object.
 */
@Hidden
@Allow(Who.ANYONE)
@RestController
class UnsupportedController {

  @RequestMapping("/v1/acl/identity/**")
  void identities() {
    throw unsupported(
        "Client introduction tokens are not supported. Nodes join with a token of type node.");
  }

  @RequestMapping({"/v1/volumes/snapshot", "/v1/volumes/external"})
  void snapshots() {
    throw unsupported(
        "Managing snapshots and listing a provider's volumes are not supported. Use the provider's own tools.");
  }

  private static ResponseStatusException unsupported(String message) {
    return new ResponseStatusException(HttpStatus.NOT_IMPLEMENTED, message);
  }
}
