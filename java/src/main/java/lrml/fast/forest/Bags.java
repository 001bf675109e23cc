package lrml.fast.forest;

import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import lrml.fast.math.Lcg;

/** The trees' bootstrap samples. They depend only on the seed, the tree and the number of rows. */
final class Bags {
  /**
   * @param positions which of the problem's rows each draw gave
   * @param times how often each of those rows was drawn
   */
  record Bag(int[] positions, int[] times) {}

  /** Bounds the kept bags at 16 MB. */
  private static final int KEPT_DRAWS = 1 << 21;

  private final int seed;
  private final int allRows;

  /** Most problems use all rows, and so share these. */
  private final Map<Integer, Bag> kept = new ConcurrentHashMap<>();

  Bags(int seed, int allRows) {
    this.seed = seed;
    this.allRows = allRows;
  }

  Bag of(int tree, int size) {
    return size == allRows && tree < KEPT_DRAWS / size
        ? kept.computeIfAbsent(tree, key -> draw(tree, size))
        : draw(tree, size);
  }

  private Bag draw(int tree, int size) {
    Lcg random = new Lcg(seed + tree);
    int[] positions = new int[size];
    int[] times = new int[size];
    // Weka samples through an alias table. With equal weights a slot can fall short of 1 by a
    // rounding error, and a draw in that gap yields the first row.
    double slot = size * (1.0 / size);
    for (int draw = 0; draw < size; draw++) {
      double point = size * random.fraction();
      int at = (int) point;
      positions[draw] = point < slot + at ? at : 0;
      times[positions[draw]]++;
    }
    return new Bag(positions, times);
  }
}
