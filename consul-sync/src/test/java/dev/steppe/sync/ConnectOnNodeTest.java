package dev.steppe.sync;

import org.junit.jupiter.api.Tag;

@Tag("slow")
class ConnectOnNodeTest extends ConnectTest {
  @Override
  Rig rig() {
    return Rig.sharedOnNode();
  }
}
