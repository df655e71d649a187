package org.holdout.api;

import java.lang.annotation.ElementType;
import java.lang.annotation.Retention;
import java.lang.annotation.RetentionPolicy;
import java.lang.annotation.Target;

/** What {@link OpenApi} cannot read from a route's method, since routes read their own bodies. */
@Retention(RetentionPolicy.RUNTIME)
@Target(ElementType.METHOD)
@interface Described {
  /** What it does, in a line. */
  String value();

  /** Whether it needs no token. */
  boolean open() default false;

  /** The names of its query's parameters, with spaces between them. */
  String query() default "";

  /** Likewise, the fields of its multipart body. */
  String form() default "";

  /** The record of its JSON body, or String for one of YAML. */
  Class<?> takes() default void.class;

  /** The record of its answer, or Download for a file. The default is what the method returns. */
  Class<?> gives() default void.class;

  /** Its statuses on success. The default is 200, or 204 where there is no answer. */
  int[] status() default {};
}
