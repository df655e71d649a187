package org.holdout.web;

import jakarta.servlet.http.HttpServletRequest;
import jakarta.servlet.http.HttpServletRequestWrapper;
import jakarta.servlet.http.Part;
import java.util.Collection;
import java.util.Collections;
import java.util.Enumeration;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** A request as Faces gets it: its body has been read already, and only these fields are left. */
final class ReadRequest extends HttpServletRequestWrapper {
  private final Map<String, String[]> fields = new LinkedHashMap<>();

  ReadRequest(HttpServletRequest request, Map<String, List<String>> fields) {
    super(request);
    fields.forEach((name, values) -> this.fields.put(name, values.toArray(String[]::new)));
  }

  /** Without fields it is no form, whatever it says: a page that is kept must be a whole one. */
  @Override
  public @Nullable String getHeader(String name) {
    return fields.isEmpty() && name.equalsIgnoreCase("Faces-Request")
        ? null
        : super.getHeader(name);
  }

  /** Faces would answer another method with an empty page. */
  @Override
  public String getMethod() {
    return super.getMethod().equals("POST") ? "POST" : "GET";
  }

  @Override
  public @Nullable String getParameter(String name) {
    return fields.containsKey(name) ? fields.get(name)[0] : null;
  }

  @Override
  public String @Nullable [] getParameterValues(String name) {
    return fields.get(name);
  }

  @Override
  public Enumeration<String> getParameterNames() {
    return Collections.enumeration(fields.keySet());
  }

  @Override
  public Map<String, String[]> getParameterMap() {
    return fields;
  }

  @Override
  public Collection<Part> getParts() {
    return List.of();
  }

  @Override
  public @Nullable Part getPart(String name) {
    return null;
  }
}
