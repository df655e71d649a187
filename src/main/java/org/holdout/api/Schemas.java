package org.holdout.api;

import java.lang.reflect.ParameterizedType;
import java.lang.reflect.RecordComponent;
import java.lang.reflect.Type;
import java.util.LinkedHashMap;
import java.util.Locale;
import java.util.Map;
import java.util.TreeMap;
import java.util.stream.Stream;
import org.apache.commons.lang3.ClassUtils;
import org.holdout.protocol.Json;
import org.holdout.scoring.Metric;
import org.holdout.scoring.Scores;
import org.jspecify.annotations.Nullable;

/** JSON Schemas of the protocol's records, as {@link Json} writes them. */
final class Schemas {
  private final Map<String, Object> named = new TreeMap<>();

  Map<String, Object> all() {
    return named;
  }

  /** A sender may leave out any member. */
  Map<String, Object> ofRequest(Class<?> record) {
    return Map.of("type", "object", "properties", members(record));
  }

  Map<String, Object> of(Type type) {
    if (type instanceof ParameterizedType generic) {
      Map<String, Object> last =
          of(generic.getActualTypeArguments()[generic.getActualTypeArguments().length - 1]);
      return generic.getRawType() == Map.class
          ? Map.of("type", "object", "additionalProperties", last)
          : Map.of("type", "array", "items", last);
    }
    Class<?> plain = ClassUtils.primitiveToWrapper((Class<?>) type);
    if (plain.isRecord()) {
      return reference(plain);
    }
    if (plain.isEnum()) {
      return Map.of(
          "type",
          "string",
          "enum",
          Stream.of(plain.getEnumConstants()).map(each -> Json.word((Enum<?>) each)).toList());
    }
    if (plain.isArray()) {
      return Map.of("type", "array", "items", of(plain.componentType()));
    }
    return switch (plain.getSimpleName()) {
      case "String" -> Map.of("type", "string");
      case "Instant" -> Map.of("type", "string", "format", "date-time");
      case "Boolean" -> Map.of("type", "boolean");
      case "Short", "Integer", "Long" -> Map.of("type", "integer");
      case "Float", "Double", "BigDecimal" -> Map.of("type", "number");
      default -> throw new IllegalArgumentException("There is no schema for " + plain);
    };
  }

  private Map<String, Object> reference(Class<?> record) {
    String name = ClassUtils.getShortClassName(record);
    if (!named.containsKey(name)) {
      named.put(name, record == Scores.class ? scores() : whole(record));
    }
    return Map.of("$ref", "#/components/schemas/" + name);
  }

  private Map<String, Object> whole(Class<?> record) {
    return Map.of(
        "type", "object",
        "properties", members(record),
        "required",
            Stream.of(record.getRecordComponents())
                .filter(each -> !each.getAnnotatedType().isAnnotationPresent(Nullable.class))
                .map(Schemas::name)
                .toList());
  }

  private Map<String, Object> members(Class<?> record) {
    var members = new LinkedHashMap<String, Object>();
    Stream.of(record.getRecordComponents())
        .forEach(each -> members.put(name(each), of(each.getGenericType())));
    return members;
  }

  /** Its metrics and its detail stand side by side, and a reader gets those that they may see. */
  private Map<String, Object> scores() {
    var members = new LinkedHashMap<String, Object>();
    Stream.of(Metric.values()).forEach(metric -> members.put(metric.key(), of(double.class)));
    members.putAll(members(Scores.Detail.class));
    return Map.of("type", "object", "properties", members);
  }

  private static String name(RecordComponent component) {
    return component.getName().replaceAll("\\p{Upper}", "_$0").toLowerCase(Locale.ROOT);
  }
}
