package dev.steppe.api.storage;

import dev.steppe.api.platform.db.Commit;
import dev.steppe.api.platform.error.Refusal;
import dev.steppe.api.variable.SealedValues;
import dev.steppe.core.volume.CsiVolume;
import dev.steppe.wire.protocol.Protocol;
import dev.steppe.wire.protocol.VolumeCalls.Secrets;
import org.springframework.stereotype.Component;

/** Keeps CSI volumes' secrets and mount flags sealed. */
@Component
record VolumeSecrets(SealedValues sealed) {
  private static final String KIND = "volume";

  Secrets of(CsiVolume volume) {
    return !volume.hasSecrets()
        ? Secrets.NONE
        : sealed
            .find(KIND, nameOf(volume))
            .map(plain -> Protocol.decode(plain, Secrets.class))
            .orElseThrow(() ->
                new Refusal(
                    Refusal.Kind.UNAVAILABLE,
                    "The secrets of volume \"%s\" are gone. Register it again."
                        .formatted(volume.id())));
  }

  void save(Commit commit, CsiVolume volume, Secrets secrets) {
    if (secrets.equals(Secrets.NONE)) {
      sealed.remove(KIND, nameOf(volume));
    } else {
      sealed.put(commit, KIND, nameOf(volume), Protocol.encode(secrets));
    }
  }

  private static String nameOf(CsiVolume volume) {
    return volume.namespace() + "/" + volume.id();
  }
}
