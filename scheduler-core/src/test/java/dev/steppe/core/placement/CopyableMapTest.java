package dev.steppe.core.placement;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.LinkedHashMap;
import java.util.List;
import java.util.Random;
import org.junit.jupiter.api.Test;

class CopyableMapTest {
  @Test
  void itActsAsALinkedHashMapAndNoCopyChangesItsOriginal() {
    var random = new Random(1);
    var map = new CopyableMap<Integer, Integer>();
    var model = new LinkedHashMap<Integer, Integer>();
    for (int round = 0; round < 2_000; round++) {
      var original = map;
      var before = List.copyOf(new LinkedHashMap<>(model).entrySet());
      map = original.copy();
      for (int step = random.nextInt(8); step > 0; step--) {
        int key = random.nextInt(1 + round % 100);
        if (random.nextInt(3) == 0) {
          assertThat(map.remove(key)).isEqualTo(model.remove(key));
        } else {
          assertThat(map.put(key, round)).isEqualTo(model.put(key, round));
        }
      }
      assertThat(List.copyOf(map.entrySet())).isEqualTo(List.copyOf(model.entrySet()));
      assertThat(model.equals(map)).isTrue();
      assertThat(List.copyOf(original.entrySet())).isEqualTo(before);
    }
  }
}
