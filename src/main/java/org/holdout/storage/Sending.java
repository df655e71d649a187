package org.holdout.storage;

import java.io.IOException;
import java.io.OutputStream;
import org.apache.commons.io.output.ChunkedOutputStream;

/**
 * Every answer is written through this. Given many megabytes in one write, Payara closes the
 * connection.
 */
public final class Sending {
  private static final int PIECE_BYTES = 512 * 1024;

  private Sending() {}

  public static OutputStream inPieces(OutputStream out) throws IOException {
    return ChunkedOutputStream.builder().setOutputStream(out).setBufferSize(PIECE_BYTES).get();
  }
}
