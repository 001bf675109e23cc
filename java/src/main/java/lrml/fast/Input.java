package lrml.fast;

import java.util.Arrays;

/**
 * A column as trees see it: each row's rank among the distinct {@code values}.
 *
 * @param multiway whether a split has one branch for each value. A nominal input of two values is
 *     not: cutting between them gives the same counts and the same branches.
 */
record Input(int[] ranks, double[] values, boolean multiway) {
  static Input numeric(double[] column) {
    // Adding zero makes -0.0 and 0.0 one value, as they are to Weka's comparisons.
    double[] values = new double[column.length];
    Arrays.setAll(values, row -> column[row] + 0.0);
    Arrays.sort(values);
    int distinct = 1;
    for (double value : values) {
      if (value != values[distinct - 1]) {
        values[distinct++] = value;
      }
    }
    double[] sorted = Arrays.copyOf(values, distinct);
    int[] ranks = new int[column.length];
    Arrays.setAll(ranks, row -> Arrays.binarySearch(sorted, column[row] + 0.0));
    return new Input(ranks, sorted, false);
  }

  static Input nominal(int[] codes, int levels) {
    double[] values = new double[levels];
    Arrays.setAll(values, level -> level);
    return new Input(codes, values, levels > 2);
  }

  /** The midpoint, unless rounding would send the lower value to the right. */
  double thresholdBetween(int lowerRank, int upperRank) {
    double middle = (values[upperRank] + values[lowerRank]) / 2;
    return middle > values[lowerRank] ? middle : values[upperRank];
  }
}
