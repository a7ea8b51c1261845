package dev.steppe.sync;

import org.junit.jupiter.api.Tag;

@Tag("slow")
class CheckEditOnNodeTest extends CheckEditTest {
  @Override
  Rig rig() {
    return Rig.sharedOnNode();
  }
}
