package dev.steppe.api.variable;

import dev.steppe.api.platform.auth.Allow;
import dev.steppe.api.platform.auth.Who;
import dev.steppe.api.platform.db.Stored;
import dev.steppe.api.platform.error.Refusal;
import dev.steppe.api.platform.web.Responses;
import dev.steppe.api.platform.web.WriteMapping;
import dev.steppe.wire.json.WireJson;
import dev.steppe.wire.variable.RootKeyView;
import dev.steppe.wire.variable.RotateResponse;
import io.swagger.v3.oas.annotations.Operation;
import io.swagger.v3.oas.annotations.tags.Tag;
import java.util.List;
import org.springframework.http.ResponseEntity;
import org.springframework.web.bind.annotation.GetMapping;
import org.springframework.web.bind.annotation.RequestParam;
import org.springframework.web.bind.annotation.RestController;

@Allow(Who.MANAGERS)
@RestController
@Tag(name = "Variables")
class KeyringController {
  private final KeyRotation rotation;
  private final RootKeys keys;

  KeyringController(KeyRotation rotation, RootKeys keys) {
    this.rotation = rotation;
    this.keys = keys;
  }

  @Operation(summary = "Re-encrypt every variable under a new key, and answer when that is done")
  @WriteMapping("/v1/operator/keyring/rotate")
  ResponseEntity<RotateResponse> rotateRootKey(
      @RequestParam(name = "publish_time", defaultValue = "0") long publishTime) {
    if (publishTime != 0) {
      throw Refusal.invalid("Prepublishing a key is not supported: a new key is used at once.");
    }
    Stored<String> key = rotation.rotate();
    return Responses.at(key.createIndex(), new RotateResponse(view(key, true)));
  }

  @Operation(summary = "List the keys that rotations made, newest first")
  @GetMapping("/v1/operator/keyring/keys")
  ResponseEntity<List<RootKeyView>> listRootKeys() {
    List<Stored<String>> all = keys.list();
    return Responses.at(
        all.isEmpty() ? 0 : all.getFirst().createIndex(),
        all.stream().map(key -> view(key, key.equals(all.getFirst()))).toList());
  }

  private static RootKeyView view(Stored<String> key, boolean active) {
    return new RootKeyView(
        key.value(),
        "aes256-gcm",
        WireJson.unixNanos(key.createdAt()),
        key.createIndex(),
        key.modifyIndex(),
        active ? "active" : "inactive");
  }
}
