package org.holdout.web;

import jakarta.enterprise.context.RequestScoped;
import jakarta.faces.context.FacesContext;
import jakarta.inject.Inject;
import jakarta.inject.Named;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.UUID;
import org.apache.commons.lang3.math.NumberUtils;
import org.holdout.protocol.Remedy;

/**
 * What was typed into the form that was sent, by field. Views bind to it as {@code
 * form.typed.name}.
 */
@Named
@RequestScoped
public class Form {
  @Inject Visit visit;
  private final Map<String, Object> typed = new HashMap<>();

  public Map<String, Object> getTyped() {
    return typed;
  }

  String text(String field) {
    return Objects.toString(typed.get(field), "");
  }

  /**
   * The row whose button was pressed. It is sent by name, because the row at the same position may
   * be another one by the time the form arrives.
   */
  String chosen() {
    return Objects.toString(visit.parameter("chosen"), "");
  }

  long chosenId() {
    return NumberUtils.toLong(chosen());
  }

  boolean ticked(String field) {
    return Boolean.parseBoolean(text(field));
  }

  /** What a plain field shows: what was sent in it, or else what the page has put here. */
  public String shown(String field) {
    List<String> sent =
        FacesContext.getCurrentInstance().isPostback() ? visit.form().all(field) : List.of();
    return sent.isEmpty() ? text(field) : sent.getLast();
  }

  Remedy remedy() {
    return Remedy.of(visit::parameter);
  }

  /** Sent back with a form, so that a double click counts once. */
  public String getKey() {
    return UUID.randomUUID().toString();
  }
}
