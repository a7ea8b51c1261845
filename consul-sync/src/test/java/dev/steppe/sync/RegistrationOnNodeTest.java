package dev.steppe.sync;

import org.junit.jupiter.api.Tag;

@Tag("slow")
class RegistrationOnNodeTest extends RegistrationTest {
  @Override
  Rig rig() {
    return Rig.sharedOnNode();
  }
}
