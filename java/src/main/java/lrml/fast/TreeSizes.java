package lrml.fast;

import java.util.HashSet;
import java.util.Set;
import java.util.stream.LongStream;
import lrml.core.BinaryModel.Trainer;
import lrml.core.Problem;
import lrml.core.Recipe;
import lrml.fast.forest.Forest;
import lrml.fast.forest.ForestTrainer;

/** Tells early how large forests will be, by growing one tree of each. */
public final class TreeSizes {
  /** Rows times trees: under a second's work. */
  private static final long MOST_ROWS = 2_000_000;

  private TreeSizes() {}

  /**
   * The nodes of the first problems' trees, until those pass {@code enough} or take too long. Empty
   * for data that the kernel does not cover.
   */
  public static long[] of(Examples train, Recipe recipe, long enough) throws Exception {
    if (!ForestTrainer.covers(train.table())) {
      return new long[0];
    }
    Trainer trainer = train.trainer((table, bits) -> new ForestTrainer(table, bits, recipe.seed()));
    Set<Object> seen = new HashSet<>();
    LongStream.Builder sizes = LongStream.builder();
    long total = 0;
    for (Problem problem : train.problems(recipe)) {
      if (total > enough || (long) seen.size() * train.table().rows() > MOST_ROWS) {
        break;
      }
      if (seen.add(train.identity(problem))) {
        long nodes = ((Forest) trainer.train(problem, 1)).nodes();
        sizes.add(nodes);
        total += nodes;
      }
    }
    return sizes.build().toArray();
  }
}
