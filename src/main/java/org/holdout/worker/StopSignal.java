package org.holdout.worker;

import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.TimeUnit;

/**
 * Turns SIGTERM and SIGINT into an interrupt of the thread that made it, and holds the JVM until
 * that thread has cleaned up and closed it.
 */
public final class StopSignal implements AutoCloseable {
  private static final int CLEAN_UP_SECONDS = 20;

  private final Thread owner = Thread.currentThread();
  private final CountDownLatch closed = new CountDownLatch(1);

  public StopSignal() {
    Runtime.getRuntime().addShutdownHook(new Thread(this::stop));
  }

  /** Also stops when the stream ends, as a pipe does when the process at its other end dies. */
  public void stopAtEndOf(InputStream pipe) {
    Thread.ofPlatform()
        .daemon()
        .start(() -> {
          try {
            pipe.transferTo(OutputStream.nullOutputStream());
          } catch (IOException e) {
            // A broken pipe says the same as one that has ended.
          }
          stop();
        });
  }

  private void stop() {
    if (closed.getCount() > 0) {
      owner.interrupt();
    }
    try {
      closed.await(CLEAN_UP_SECONDS, TimeUnit.SECONDS);
    } catch (InterruptedException e) {
      Thread.currentThread().interrupt();
    }
  }

  @Override
  public void close() {
    closed.countDown();
  }
}
