package org.holdout.protocol;

import com.google.gson.FieldNamingPolicy;
import com.google.gson.Gson;
import com.google.gson.GsonBuilder;
import com.google.gson.JsonDeserializationContext;
import com.google.gson.JsonDeserializer;
import com.google.gson.JsonElement;
import com.google.gson.JsonObject;
import com.google.gson.JsonParseException;
import com.google.gson.JsonPrimitive;
import com.google.gson.JsonSerializationContext;
import com.google.gson.JsonSerializer;
import java.lang.reflect.Type;
import java.time.Instant;
import java.util.EnumMap;
import java.util.Locale;
import org.holdout.scoring.Metric;
import org.holdout.scoring.Scores;

/** The one JSON dialect of the API and the commands: snake_case names, and absent for null. */
public final class Json {
  private static final Gson GSON =
      new GsonBuilder()
          .setFieldNamingPolicy(FieldNamingPolicy.LOWER_CASE_WITH_UNDERSCORES)
          .disableHtmlEscaping()
          // So that a metric is spelt the same as a key and as a value.
          .enableComplexMapKeySerialization()
          .registerTypeAdapter(Scores.class, new FlatScores())
          .registerTypeAdapter(Instant.class, new Instants())
          .registerTypeHierarchyAdapter(Enum.class, new Words())
          .create();

  private Json() {}

  public static String write(Object value) {
    return GSON.toJson(value);
  }

  /**
   * Reads one value.
   *
   * @throws JsonParseException if the text is empty or not such a value
   */
  public static <T> T read(String json, Class<T> type) {
    T value = GSON.fromJson(json, type);
    if (value == null) {
      throw new JsonParseException("The document is empty.");
    }
    return value;
  }

  /** How a constant is spelt in JSON and task.yaml: {@code PUBLIC_PART} is {@code public-part}. */
  public static String word(Enum<?> constant) {
    return constant instanceof Metric metric
        ? metric.key()
        : constant.name().toLowerCase(Locale.ROOT).replace('_', '-');
  }

  private interface Codec<T> extends JsonSerializer<T>, JsonDeserializer<T> {}

  private static final class Instants implements Codec<Instant> {
    @Override
    public JsonElement serialize(Instant instant, Type type, JsonSerializationContext context) {
      return new JsonPrimitive(instant.toString());
    }

    @Override
    public Instant deserialize(JsonElement json, Type type, JsonDeserializationContext context) {
      return Instant.parse(json.getAsString());
    }
  }

  private static final class Words implements Codec<Enum<?>> {
    @Override
    public JsonElement serialize(Enum<?> constant, Type type, JsonSerializationContext context) {
      return new JsonPrimitive(word(constant));
    }

    @Override
    public Enum<?> deserialize(JsonElement json, Type type, JsonDeserializationContext context) {
      for (Object constant : ((Class<?>) type).getEnumConstants()) {
        if (word((Enum<?>) constant).equals(json.getAsString())) {
          return (Enum<?>) constant;
        }
      }
      throw new JsonParseException("Unknown value " + json);
    }
  }

  /** Puts the metrics and the detail side by side in one object. */
  private static final class FlatScores implements Codec<Scores> {
    @Override
    public JsonElement serialize(Scores scores, Type type, JsonSerializationContext context) {
      var json = new JsonObject();
      scores.metrics().forEach((metric, value) -> json.addProperty(metric.key(), value));
      if (scores.detail() != null) {
        json.asMap().putAll(context.serialize(scores.detail()).getAsJsonObject().asMap());
      }
      return json;
    }

    @Override
    public Scores deserialize(JsonElement element, Type type, JsonDeserializationContext context) {
      JsonObject json = element.getAsJsonObject();
      var metrics = new EnumMap<Metric, Double>(Metric.class);
      for (Metric metric : Metric.values()) {
        if (json.has(metric.key())) {
          metrics.put(metric, json.get(metric.key()).getAsDouble());
        }
      }
      return new Scores(
          metrics, json.has("per_class") ? context.deserialize(json, Scores.Detail.class) : null);
    }
  }
}
