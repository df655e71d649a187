package org.holdout.inference;

import com.google.gson.JsonObject;
import com.google.gson.JsonParser;
import com.google.gson.Strictness;
import com.google.gson.stream.JsonReader;
import com.google.gson.stream.JsonToken;
import com.google.gson.stream.MalformedJsonException;
import java.io.EOFException;
import java.io.IOException;
import java.io.StringReader;
import java.nio.charset.CharacterCodingException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Optional;
import java.util.function.Function;
import java.util.stream.Stream;

/**
 * An unpacked submission: the model, somewhere under {@code root}, and the files that go with it.
 */
record ModelFiles(Path root, Path model) {
  static ModelFiles in(Path root) throws IOException {
    try (Stream<Path> files = Files.walk(root)) {
      return new ModelFiles(
          root,
          files
              .filter(file -> ModelArchive.isOnnx(file.toString()) && Files.isRegularFile(file))
              .findFirst()
              .orElseThrow(() -> new ModelFault("The submission holds no .onnx file.")));
    }
  }

  /** The nearest file beside or above the model, which Hugging Face keeps in a subfolder. */
  Optional<Path> companion(String name) {
    return Stream.iterate(model, path -> !path.equals(root), Path::getParent)
        .map(path -> path.resolveSibling(name))
        .filter(Files::isRegularFile)
        .findFirst();
  }

  /**
   * Takes settings from a JSON companion, without its null members and those to be skipped. A
   * missing file reads as an empty object.
   */
  <T> T read(String name, Function<JsonObject, T> settings, String... skipped) throws IOException {
    Optional<Path> file = companion(name);
    try (var json =
        new JsonReader(
            file.isPresent() ? Files.newBufferedReader(file.get()) : new StringReader("{}"))) {
      // Python writes NaN and Infinity.
      json.setStrictness(Strictness.LENIENT);
      var object = new JsonObject();
      json.beginObject();
      while (json.hasNext()) {
        String member = json.nextName();
        if (json.peek() == JsonToken.NULL || List.of(skipped).contains(member)) {
          json.skipValue();
        } else {
          object.add(member, JsonParser.parseReader(json));
        }
      }
      return settings.apply(object);
    } catch (ModelFault e) {
      throw e;
    } catch (CharacterCodingException
        | MalformedJsonException
        | EOFException
        | RuntimeException e) {
      throw new ModelFault(
          name + " is damaged: it is not UTF-8 JSON of the form that Hugging Face libraries save.",
          e);
    }
  }
}
