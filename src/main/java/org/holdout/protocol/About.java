package org.holdout.protocol;

/** What a task says about itself and its data. The first two are Markdown; any may be empty. */
public record About(
    String description, String guidelines, String licence, String citation, String bibtex) {}
