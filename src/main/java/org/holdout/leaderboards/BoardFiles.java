package org.holdout.leaderboards;

import org.holdout.formats.BoardTable;
import org.holdout.protocol.Json;
import org.holdout.protocol.Leaderboard;
import org.holdout.storage.Download;

/** A board as a file, for whoever may see it. */
public final class BoardFiles {
  private BoardFiles() {}

  public static Download of(Leaderboard board, String format) {
    return Download.of(
        "%s-%s-%s.%s".formatted(board.task(), board.track(), board.phase(), format),
        format.equals("json") ? Json.write(board) : new BoardTable(board).as(format));
  }
}
