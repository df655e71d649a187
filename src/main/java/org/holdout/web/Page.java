package org.holdout.web;

/** The bean behind a page. */
interface Page {
  /** Fetches what the page shows. It runs before Faces does, so a refusal can set the status. */
  default void load() {}
}
