package org.holdout.inference;

import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * A breach of the model contract. The message is shown to the model's author, so it holds no server
 * path and nothing that came from the run's texts. The cause may hold both.
 */
public final class ModelFault extends RuntimeException {
  private static final long serialVersionUID = 1L;

  private final transient @Nullable List<String> classNames;

  ModelFault(String message) {
    this(message, null, null);
  }

  ModelFault(String message, Throwable cause) {
    this(message, cause, null);
  }

  private ModelFault(String message, @Nullable Throwable cause, @Nullable List<String> classNames) {
    super(message, cause);
    this.classNames = classNames;
  }

  static ModelFault askingAbout(List<String> classNames, String message) {
    return new ModelFault(message, null, classNames);
  }

  /**
   * The model's own, if its author must say what they stand for. A model can copy texts into them.
   */
  public @Nullable List<String> classNames() {
    return classNames;
  }
}
