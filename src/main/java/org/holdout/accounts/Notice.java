package org.holdout.accounts;

import java.util.Collection;

/**
 * Something to tell these accounts by mail, where that is possible. Fire it inside the transaction
 * that causes it. The site must show the same, since there may be no mail server.
 *
 * @param path the page that says more, such as {@code /tasks/demo}
 */
public record Notice(Collection<Long> accounts, String subject, String text, String path) {}
