package org.holdout.corpus;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.BitSet;
import java.util.List;
import java.util.Set;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;

class SlicingTest {
  @Test
  void textsFallIntoTheirGroups() {
    List<String> texts =
        List.of(
            "छान आहे @someone https://t.co/x1",
            "semma padam da 😀 vera level bro",
            "ಸೂಪರ್ song ",
            "100 !!");
    List<String> tags = List.of("hin hin", "eng hin hin hin hin hin hin", "hin eng", "O O");

    List<Slicing> found = Slicing.of(texts, tags, Set.of("ಸೂಪರ್ song"));

    assertThat(
            found.stream()
                .map(by ->
                    IntStream.range(0, 4)
                        .mapToObj(item -> by.groups().get(by.groupOfItem()[item]))
                        .toList()))
        .containsExactly(
            List.of("Up to 5 words", "6 to 10 words", "Up to 5 words", "Up to 5 words"),
            List.of("Native", "Latin", "Mixed", "No letters"),
            List.of("0, one language", "Up to 15", "Over 30", "0, one language"),
            List.of(
                "Not seen in train", "Not seen in train", "Seen in train", "Not seen in train"));
  }

  private static BitSet items(int from, int to) {
    var items = new BitSet();
    items.set(from, to);
    return items;
  }

  @Test
  void noGroupIsShownThatLeavesAFewItemsWhenSubtracted() {
    var disclosure = new Disclosure(300);

    assertThat(disclosure.admits(items(0, 5))).as("too small").isFalse();
    assertThat(disclosure.admits(items(5, 100))).isTrue();
    assertThat(disclosure.admits(items(100, 300)))
        .as("the whole, less both, is the small one")
        .isFalse();
    disclosure.nextSlicing();
    assertThat(disclosure.admits(items(5, 101))).as("one more than a shown group").isFalse();
    assertThat(disclosure.admits(items(101, 300))).as("nearly the rest of one").isFalse();
    assertThat(disclosure.admits(items(5, 100))).as("the same again").isTrue();
    assertThat(disclosure.admits(items(200, 300))).isTrue();
  }
}
