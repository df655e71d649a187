package org.holdout.scoring;

import java.nio.ByteBuffer;

/** The stored form of a value for each item, big-endian: two bytes a label, eight a probability. */
public final class Packed {
  private Packed() {}

  public static byte[] of(short[] labels) {
    var bytes = ByteBuffer.allocate(labels.length * Short.BYTES);
    bytes.asShortBuffer().put(labels);
    return bytes.array();
  }

  public static byte[] of(double[] probabilities) {
    var bytes = ByteBuffer.allocate(Math.multiplyExact(probabilities.length, Double.BYTES));
    bytes.asDoubleBuffer().put(probabilities);
    return bytes.array();
  }

  public static short[] labels(byte[] bytes) {
    short[] labels = new short[bytes.length / Short.BYTES];
    ByteBuffer.wrap(bytes).asShortBuffer().get(labels);
    return labels;
  }

  public static double[] probabilities(byte[] bytes) {
    double[] probabilities = new double[bytes.length / Double.BYTES];
    ByteBuffer.wrap(bytes).asDoubleBuffer().get(probabilities);
    return probabilities;
  }
}
