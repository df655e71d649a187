package org.holdout.scoring;

import java.util.Arrays;
import java.util.HashMap;
import org.apache.commons.rng.UniformRandomProvider;
import org.apache.commons.rng.sampling.distribution.AliasMethodDiscreteSampler;
import org.apache.commons.rng.sampling.distribution.DiscreteSampler;

/**
 * Draws items with replacement, knowing only how many are in each cell of a table. Given their sum,
 * independent Poisson counts are multinomial. So most items come from one such draw a cell, and
 * only the few that the sum falls short by, about its square root, are drawn singly.
 */
final class Bootstrap {
  private final int items;
  private final Draws[] cells;
  private final DiscreteSampler single;

  Bootstrap(int[] counts) {
    UniformRandomProvider random = Draws.seeded();
    items = Arrays.stream(counts).sum();
    // One standard deviation short, so that five sums in six do not overshoot.
    double share = 1 - 1 / Math.sqrt(items);
    var byCount = new HashMap<Integer, Draws>();
    cells =
        Arrays.stream(counts)
            .mapToObj(
                count -> byCount.computeIfAbsent(count, _ -> Draws.poisson(share * count, random)))
            .toArray(Draws[]::new);
    single =
        AliasMethodDiscreteSampler.of(random, Arrays.stream(counts).asDoubleStream().toArray());
  }

  int[] next() {
    int[] counts = new int[cells.length];
    int drawn;
    do {
      drawn = 0;
      for (int cell = 0; cell < cells.length; cell++) {
        counts[cell] = cells[cell].next();
        drawn += counts[cell];
      }
    } while (drawn > items);
    for (; drawn < items; drawn++) {
      counts[single.sample()]++;
    }
    return counts;
  }
}
