package org.holdout.formats;

import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Collections;
import java.util.Comparator;
import java.util.IdentityHashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Set;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.apache.commons.lang3.StringUtils;
import org.snakeyaml.engine.v2.nodes.MappingNode;
import org.snakeyaml.engine.v2.nodes.Node;
import org.snakeyaml.engine.v2.nodes.NodeTuple;
import org.snakeyaml.engine.v2.nodes.ScalarNode;
import org.snakeyaml.engine.v2.nodes.SequenceNode;

/** Reads a competition.yaml as Python does, which is how its authors have tried it. */
final class CompetitionYaml {
  static final String NAME = "competition.yaml";
  static final int RUNS = 100;
  static final int RUNS_PER_DAY = 5;

  /** Nothing that is read lies deeper. */
  private static final int DEEPEST = 8;

  private static final int LONGEST_LIST = 100;

  private final Set<Node> seen = Collections.newSetFromMap(new IdentityHashMap<>());

  private CompetitionYaml() {}

  static YamlValue read(Path file) throws IOException {
    try (InputStream content = Files.newInputStream(file)) {
      YamlValue root = YamlValue.read(content, NAME, "the competition");
      new CompetitionYaml().settle(root.node(), 0);
      return root;
    }
  }

  /** Applies {@code <<} merges, keeps the last of a repeated key, and drops nulls. */
  private void settle(Node node, int depth) {
    if (depth > DEEPEST || !seen.add(node)) {
      return;
    }
    if (node instanceof SequenceNode list) {
      list.getValue().forEach(item -> settle(item, depth + 1));
    } else if (node instanceof MappingNode mapping) {
      var entries = new LinkedHashMap<String, NodeTuple>();
      for (NodeTuple entry : mapping.getValue()) {
        Node value = entry.getValueNode();
        settle(value, depth + 1);
        if (key(entry).equals("<<")) {
          for (Node merged :
              value instanceof SequenceNode list ? list.getValue() : List.of(value)) {
            if (merged instanceof MappingNode other) {
              other.getValue().forEach(inherited -> entries.putIfAbsent(key(inherited), inherited));
            }
          }
        } else {
          entries.put(key(entry), entry);
        }
      }
      mapping.setValue(
          entries.values().stream().filter(entry -> !isNull(entry.getValueNode())).toList());
    }
  }

  private static String key(NodeTuple entry) {
    return entry.getKeyNode() instanceof ScalarNode key ? key.getValue() : "";
  }

  private static boolean isNull(Node node) {
    return node instanceof ScalarNode scalar
        && scalar.isPlain()
        && scalar.getValue().matches("~|null|Null|NULL");
  }

  /** The items of a list, or the values of a mapping, by their number under {@code order}. */
  static List<YamlValue> ordered(YamlValue all, String order) {
    List<YamlValue> items =
        all.isMapping() ? List.copyOf(all.entries().values()) : all.list(item -> item);
    if (items.size() > LONGEST_LIST) {
      throw all.mustBe("at most %d entries".formatted(LONGEST_LIST));
    }
    return IntStream.range(0, items.size())
        .boxed()
        .sorted(Comparator.comparing(i -> items.get(i).find(order).map(YamlValue::count).orElse(i)))
        .map(items::get)
        .toList();
  }

  /** A name as one line that is short enough for a title. */
  static String name(YamlValue holder, String key, String standard) {
    String name = StringUtils.normalizeSpace(holder.textOrEmpty(key));
    return name.isEmpty() ? standard : StringUtils.abbreviate(name, 150);
  }

  /** Those of a mapping's keys that are not among the ones that are read. */
  static Stream<String> otherKeys(YamlValue mapping, String read) {
    List<String> known = List.of(read.split(" "));
    return mapping.entries().keySet().stream().filter(key -> !known.contains(key));
  }

  static void reportUnread(Stream<String> keys, BundleNotes notes) {
    List<String> unread = keys.distinct().limit(LONGEST_LIST).map(Phrases::quote).toList();
    if (!unread.isEmpty()) {
      notes.leftOut("the settings " + String.join(", ", unread));
    }
  }
}
