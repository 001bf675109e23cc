package lrml.fast.forest;

import java.util.Arrays;
import lrml.core.PartsReader;

/**
 * A decision tree as plain arrays. Node 0 is the root, and a node's children lie side by side after
 * it.
 *
 * @param nodes {@link #STRIDE} ints for each node: input, first child, branches, and class counts
 * @param thresholds for each two-way node, the value from which rows go right
 * @param fractions empty, unless missing values made the counts fractional. Then {@link #FRACTIONS}
 *     for each node: the probability of each class, and its share of its parent's weight
 */
record Tree(int[] nodes, double[] thresholds, double[] fractions) {
  static final int INPUT = 0;
  static final int FIRST_CHILD = 1;

  /** 0 in a leaf; over 2 where each nominal value has its own branch. */
  static final int BRANCHES = 2;

  static final int ZEROS = 3;
  static final int ONES = 4;
  static final int STRIDE = 5;

  static final int SHARE = 2;
  static final int FRACTIONS = 3;

  /** Adds each row's class probabilities to the two sums. */
  void addVotes(double[][] inputs, double[] zeros, double[] ones) {
    int[] reached = descendTogether(inputs, zeros.length);
    for (int row = 0; row < zeros.length; row++) {
      int node = descend(reached[row], inputs, row);
      zeros[row] += probability(node, ZEROS, inputs, row);
      ones[row] += probability(node, ONES, inputs, row);
    }
  }

  /** Takes all rows through the two-way nodes level by level, so that none waits for the last. */
  private int[] descendTogether(double[][] inputs, int rows) {
    int[] reached = new int[rows];
    int[] moving = new int[rows];
    Arrays.setAll(moving, row -> row);
    for (int left = nodes[BRANCHES] == 2 ? rows : 0, kept; left > 0; left = kept) {
      kept = 0;
      for (int at = 0; at < left; at++) {
        int row = moving[at];
        int node = reached[row];
        double value = inputs[nodes[node * STRIDE + INPUT]][row];
        if (!Double.isNaN(value)) {
          int child = nodes[node * STRIDE + FIRST_CHILD] + side(value, thresholds[node]);
          reached[row] = child;
          moving[kept] = row;
          // 1 if the child is two-way, without a branch.
          kept += ((nodes[child * STRIDE + BRANCHES] ^ 2) - 1) >>> 31;
        }
      }
    }
    return reached;
  }

  /** Stops at a leaf, at a missing value, or before a branch that no training row took. */
  private int descend(int start, double[][] inputs, int row) {
    int node = start;
    while (true) {
      int branches = nodes[node * STRIDE + BRANCHES];
      if (branches == 0) {
        return node;
      }
      double value = inputs[nodes[node * STRIDE + INPUT]][row];
      int child = nodes[node * STRIDE + FIRST_CHILD];
      if (Double.isNaN(value) || branches > 2 && size(child + (int) value) == 0) {
        return node;
      }
      node = child + (branches > 2 ? (int) value : side(value, thresholds[node]));
    }
  }

  /** 0 below the threshold, else 1, without a branch. Adding zero turns -0.0 into 0.0. */
  private static int side(double value, double threshold) {
    return (int) (~Double.doubleToRawLongBits(value - threshold + 0.0) >>> 63);
  }

  private double probability(int node, int count, double[][] inputs, int row) {
    int at = node * STRIDE;
    if (nodes[at + BRANCHES] == 0 || !Double.isNaN(inputs[nodes[at + INPUT]][row])) {
      return isWhole()
          ? nodes[at + count] / size(node)
          : fractions[node * FRACTIONS + count - ZEROS];
    }
    // A missing value follows every branch, weighted by its share of the training rows.
    double sum = 0;
    for (int branch = 0; branch < nodes[at + BRANCHES]; branch++) {
      int child = nodes[at + FIRST_CHILD] + branch;
      if (size(child) > 0) {
        double share = isWhole() ? size(child) / size(node) : fractions[child * FRACTIONS + SHARE];
        sum += share * probability(descend(child, inputs, row), count, inputs, row);
      }
    }
    return sum;
  }

  boolean isWhole() {
    return fractions.length == 0;
  }

  private double size(int node) {
    return nodes[node * STRIDE + ZEROS] + nodes[node * STRIDE + ONES];
  }

  static Tree read(PartsReader in, boolean whole) {
    Tree tree = new Tree(in.ints(), in.doubles(), whole ? new double[0] : in.doubles());
    for (int node = 0; node < tree.nodes.length / STRIDE; node++) {
      int at = node * STRIDE;
      if (tree.nodes[at + BRANCHES] != 0 && tree.nodes[at + FIRST_CHILD] <= node) {
        throw new IllegalArgumentException("a tree loops back on itself");
      }
    }
    return tree;
  }
}
