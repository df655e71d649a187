package org.holdout.accounts;

/**
 * One mail, in plain text.
 *
 * @param path the page whose address ends the text
 */
record Letter(String to, String subject, String text, String path) {}
