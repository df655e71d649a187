package org.holdout.accounts;

/**
 * A letter as it waits in the queue. Its address is looked up and its key made when it is sent, so
 * the queue holds neither.
 */
record Order(long account, Kind kind, String subject, String text, String path) {
  enum Kind {
    CONFIRMATION,
    RESET,
    NOTICE
  }

  static Order confirmation(long account) {
    return new Order(account, Kind.CONFIRMATION, "", "", "");
  }

  static Order reset(long account) {
    return new Order(account, Kind.RESET, "", "", "");
  }

  static Order notice(long account, Notice notice) {
    return new Order(account, Kind.NOTICE, notice.subject(), notice.text(), notice.path());
  }
}
