package dev.steppe.sync;

import org.junit.jupiter.api.Tag;

@Tag("slow")
class TagOverrideOnNodeTest extends TagOverrideTest {
  @Override
  Rig rig() {
    return Rig.sharedOnNode();
  }
}
