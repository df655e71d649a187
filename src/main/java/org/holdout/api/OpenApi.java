package org.holdout.api;

import jakarta.ws.rs.HttpMethod;
import jakarta.ws.rs.Path;
import jakarta.ws.rs.core.MediaType;
import java.lang.annotation.Annotation;
import java.lang.reflect.AnnotatedElement;
import java.lang.reflect.Method;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Objects;
import java.util.TreeMap;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.apache.commons.lang3.ArrayUtils;
import org.apache.commons.lang3.StringUtils;
import org.apache.commons.lang3.Strings;
import org.holdout.protocol.Json;
import org.holdout.protocol.Problem;
import org.holdout.storage.Download;

/** The API's OpenAPI document, read from its routes. Payara's own would misspell every name. */
final class OpenApi {
  private final Schemas schemas = new Schemas();

  String json() {
    var paths = new TreeMap<String, Map<String, Object>>();
    for (Class<?> routes : new Api().getClasses()) {
      for (Method route : routes.getMethods()) {
        for (Annotation annotation : route.getAnnotations()) {
          HttpMethod verb = annotation.annotationType().getAnnotation(HttpMethod.class);
          if (verb != null) {
            String path =
                ("/" + pathOf(routes) + "/" + pathOf(route))
                    .replaceAll("/+", "/")
                    .replaceAll("/$", "");
            paths
                .computeIfAbsent(path, _ -> new TreeMap<>())
                .put(verb.value().toLowerCase(Locale.ROOT), operation(route, path));
          }
        }
      }
    }
    var document = new LinkedHashMap<String, Object>();
    document.put("openapi", "3.1.0");
    document.put(
        "info",
        Map.of(
            "title",
            "Holdout",
            "version",
            "1",
            "description",
            "Create a token on your account's page. Errors are RFC 9457 problem documents."));
    document.put("servers", List.of(Map.of("url", "/api/v1")));
    document.put("paths", paths);
    document.put(
        "components",
        Map.of(
            "schemas",
            schemas.all(),
            "securitySchemes",
            Map.of("token", Map.of("type", "http", "scheme", "bearer"))));
    return Json.write(document);
  }

  private static String pathOf(AnnotatedElement element) {
    return element.isAnnotationPresent(Path.class) ? element.getAnnotation(Path.class).value() : "";
  }

  private Map<String, Object> operation(Method route, String path) {
    Described described =
        Objects.requireNonNull(route.getAnnotation(Described.class), route::toString);
    String subject = Strings.CS.removeEnd(route.getDeclaringClass().getSimpleName(), "Routes");
    var operation = new LinkedHashMap<String, Object>();
    operation.put("tags", List.of(subject));
    operation.put("summary", described.value());
    operation.put("operationId", route.getName() + subject);
    Map<String, Object> token = Map.of("token", List.of());
    operation.put("security", described.open() ? List.of(Map.of(), token) : List.of(token));
    var parameters = new ArrayList<Object>();
    Stream.of(ArrayUtils.nullToEmpty(StringUtils.substringsBetween(path, "{", "}")))
        .forEach(name -> parameters.add(Fields.parameter(name, "path")));
    Stream.of(StringUtils.split(described.query()))
        .forEach(name -> parameters.add(Fields.parameter(name, "query")));
    operation.put("parameters", parameters);
    if (!described.form().isEmpty()) {
      operation.put(
          "requestBody",
          Map.of("content", content(MediaType.MULTIPART_FORM_DATA, Fields.form(described.form()))));
    } else if (described.takes() != void.class) {
      operation.put(
          "requestBody",
          Map.of(
              "content",
              described.takes() == String.class
                  ? content("application/yaml", Fields.TEXT)
                  : content(MediaType.APPLICATION_JSON, schemas.ofRequest(described.takes()))));
    }
    operation.put(
        "responses",
        responses(
            described.gives() == void.class ? route.getReturnType() : described.gives(),
            described.status()));
    return operation;
  }

  /** The first status has the answer. Any others are told of in the route's summary. */
  private Map<String, Object> responses(Class<?> gives, int[] statuses) {
    var responses = new LinkedHashMap<String, Object>();
    if (gives == void.class) {
      responses.put("204", Map.of("description", "Done"));
    } else {
      responses.put(
          Integer.toString(statuses.length == 0 ? 200 : statuses[0]),
          Map.of(
              "description",
              "Done",
              "content",
              gives.isRecord() && gives != Download.class
                  ? content(MediaType.APPLICATION_JSON, schemas.of(gives))
                  : content(MediaType.WILDCARD, Fields.FILE)));
    }
    IntStream.of(statuses)
        .skip(1)
        .forEach(status ->
            responses.put(Integer.toString(status), Map.of("description", "As the summary says")));
    responses.put(
        "default",
        Map.of(
            "description",
            "Refused, with the cause",
            "content",
            content(Problems.MEDIA_TYPE, schemas.of(Problem.class))));
    return responses;
  }

  private static Map<String, Object> content(String type, Map<String, Object> schema) {
    return Map.of(type, Map.of("schema", schema));
  }
}
