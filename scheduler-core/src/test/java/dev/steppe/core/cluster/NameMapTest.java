package dev.steppe.core.cluster;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.util.HashMap;
import java.util.Map;
import java.util.TreeMap;
import org.junit.jupiter.api.Test;

class NameMapTest {
  private final Map<String, Integer> source = new HashMap<>(Map.of("web", 1, "db", 2, "Queue", 3));

  @Test
  void itReadsAsASortedMapDoes() {
    source.put("unset", null);
    Map<String, Integer> sorted = new TreeMap<>(source);
    Map<String, Integer> map = NameMap.copyOf(source);

    assertThat(map).containsExactlyEntriesOf(sorted).hasSameHashCodeAs(sorted);
    assertThat(map.equals(sorted) && sorted.equals(map)).isTrue();
    assertThat(map.values()).containsExactly(3, 2, null, 1);
    assertThat(map.get("cache")).isNull();
  }

  @Test
  void nothingChangesItSoItIsItsOwnCopy() {
    Map<String, Integer> map = NameMap.copyOf(source);
    source.clear();

    assertThatThrownBy(() -> map.put("web", 2)).isInstanceOf(UnsupportedOperationException.class);
    assertThatThrownBy(() -> map.remove("web")).isInstanceOf(UnsupportedOperationException.class);
    assertThat(NameMap.copyOf(map)).isSameAs(map).hasSize(3);
  }
}
