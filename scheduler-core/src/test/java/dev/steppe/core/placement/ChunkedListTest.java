package dev.steppe.core.placement;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Random;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class ChunkedListTest {
  @ParameterizedTest
  @ValueSource(ints = {1, ChunkedList.CHUNK - 1, ChunkedList.CHUNK, ChunkedList.CHUNK + 1, 1000})
  void anEditShowsInItsCopyAndInNoListThatItSharesChunksWith(int size) {
    var random = new Random(size);
    List<List<Integer>> expected = new ArrayList<>(List.of(random.ints(size).boxed().toList()));
    List<ChunkedList<Integer>> lists = new ArrayList<>(List.of(ChunkedList.of(expected.get(0))));

    for (int copy = 0; copy < 50; copy++) {
      int original = random.nextInt(lists.size());
      Map<Integer, Integer> edits = new HashMap<>();
      random.ints(random.nextInt(6), 0, size).forEach(index -> edits.put(index, random.nextInt()));
      List<Integer> edited = new ArrayList<>(expected.get(original));
      edits.forEach(edited::set);
      expected.add(edited);
      lists.add(lists.get(original).with(edits));
    }

    assertThat(lists).isEqualTo(expected);
  }
}
