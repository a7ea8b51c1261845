package dev.steppe.cli.importing;

import static org.assertj.core.api.Assertions.assertThat;

import dev.steppe.jobspec.job.Volume;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class HandOverRulesTest {
  @ParameterizedTest
  @CsvSource({
    "host, '', false, true",
    "host, '', true, false",
    "host, single-node-multi-writer, false, false",
    "csi, single-node-writer, false, true",
    "csi, single-node-reader-only, true, true",
    "csi, multi-node-single-writer, false, true",
    "csi, multi-node-single-writer, true, false",
    "csi, multi-node-multi-writer, false, false"
  })
  void aVolumeIsSharedOnlyIfItsModeAllowsIt(
      String type, String mode, boolean readOnly, boolean exclusive) {
    var volume =
        new Volume("data", type, "data", readOnly, false, false, mode, "file-system", null);

    assertThat(HandOverRules.isExclusive(volume)).isEqualTo(exclusive);
  }
}
