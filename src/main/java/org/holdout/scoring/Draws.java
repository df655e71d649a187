package org.holdout.scoring;

import java.util.SplittableRandom;
import java.util.function.IntToDoubleFunction;
import org.apache.commons.rng.UniformRandomProvider;
import org.apache.commons.rng.sampling.distribution.AliasMethodDiscreteSampler;
import org.apache.commons.rng.sampling.distribution.DiscreteSampler;

/**
 * Random counts in constant time, from a table of their distribution. The tables take nothing but
 * multiplication and division, so every machine draws the same.
 */
final class Draws {
  private final DiscreteSampler table;
  private final int least;

  /** {@code growth} gives how many times as likely k + 1 is as k. */
  private Draws(int mode, int most, IntToDoubleFunction growth, UniformRandomProvider random) {
    // Neither variance exceeds the mode by more than 1, so less than 1e-15 lies beyond this.
    int reach = 16 + (int) (8 * Math.sqrt(mode));
    least = Math.max(0, mode - reach);
    double[] weights = new double[Math.min(most, mode + reach) - least + 1];
    weights[0] = 1;
    for (int at = 1; at < weights.length; at++) {
      weights[at] = weights[at - 1] * growth.applyAsDouble(least + at - 1);
    }
    table = AliasMethodDiscreteSampler.of(random, weights);
  }

  /** The same numbers each time, so that the same runs always get the same figures. */
  static UniformRandomProvider seeded() {
    return new SplittableRandom(1)::nextLong;
  }

  static Draws poisson(double mean, UniformRandomProvider random) {
    return new Draws((int) mean, Integer.MAX_VALUE, k -> mean / (k + 1), random);
  }

  static Draws heads(int coins, UniformRandomProvider random) {
    return new Draws(coins / 2, coins, k -> (coins - k) / (k + 1.0), random);
  }

  int next() {
    return least + table.sample();
  }
}
