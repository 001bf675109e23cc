package lrml.fast.forest;

import java.util.Arrays;

/** A column as trees see it: each row's rank among the distinct {@code values}. */
record Input(int[] ranks, double[] values, boolean nominal) {
  static Input numeric(double[] column) {
    // Adding zero makes -0.0 and 0.0 one value, as they are to Weka's comparisons.
    double[] values = new double[column.length];
    Arrays.setAll(values, row -> column[row] + 0.0);
    Arrays.sort(values);
    int distinct = 0;
    for (double value : values) {
      if (!Double.isNaN(value) && (distinct == 0 || value != values[distinct - 1])) {
        values[distinct++] = value;
      }
    }
    double[] sorted = Arrays.copyOf(values, distinct);
    int[] ranks = new int[column.length];
    for (int row = 0; row < ranks.length; row++) {
      double value = column[row] + 0.0;
      ranks[row] = Double.isNaN(value) ? distinct : Arrays.binarySearch(sorted, value);
    }
    return new Input(ranks, sorted, false);
  }

  static Input nominal(int[] codes, int levels) {
    double[] values = new double[levels];
    Arrays.setAll(values, level -> level);
    return new Input(codes, values, true);
  }

  int missingRank() {
    return values.length;
  }

  /**
   * Whether a split has one branch for each value. With two values, cutting between them gives the
   * same counts and the same branches.
   */
  boolean multiway() {
    return nominal && values.length > 2;
  }

  /** The midpoint, unless rounding would send the lower value to the right. */
  double thresholdBetween(int lowerRank, int upperRank) {
    double middle = (values[upperRank] + values[lowerRank]) / 2;
    return middle > values[lowerRank] ? middle : values[upperRank];
  }
}
