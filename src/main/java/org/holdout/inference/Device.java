package org.holdout.inference;

/** Where a model runs. */
public enum Device {
  CPU,
  CUDA
}
