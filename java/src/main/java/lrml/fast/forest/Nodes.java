package lrml.fast.forest;

import java.util.Arrays;

/** A {@link Tree} while it grows. */
final class Nodes {
  private int[] fields = new int[64 * Tree.STRIDE];
  private double[] thresholds = new double[64];
  private double[] fractions = {};
  private int count;

  int count() {
    return count;
  }

  /** Returns the first of the new nodes. */
  int reserve(int more) {
    int first = count;
    count += more;
    if (count > thresholds.length) {
      fields = Arrays.copyOf(fields, 2 * count * Tree.STRIDE);
      thresholds = Arrays.copyOf(thresholds, 2 * count);
    }
    return first;
  }

  void setLeaf(int node, long counts) {
    int at = node * Tree.STRIDE;
    fields[at + Tree.INPUT] = 0;
    fields[at + Tree.FIRST_CHILD] = 0;
    fields[at + Tree.BRANCHES] = 0;
    fields[at + Tree.ZEROS] = Counts.zeros(counts);
    fields[at + Tree.ONES] = Counts.ones(counts);
    thresholds[node] = 0;
  }

  long counts(int node) {
    int at = node * Tree.STRIDE;
    return Counts.of(fields[at + Tree.ZEROS], 0) + Counts.of(fields[at + Tree.ONES], 1);
  }

  /** Returns the first child. */
  int split(int node, int input, int branches, double threshold) {
    int firstChild = reserve(branches);
    int at = node * Tree.STRIDE;
    fields[at + Tree.INPUT] = input;
    fields[at + Tree.FIRST_CHILD] = firstChild;
    fields[at + Tree.BRANCHES] = branches;
    thresholds[node] = threshold;
    return firstChild;
  }

  void setFractions(int node, double zeros, double ones, double share) {
    if (fractions.length < count * Tree.FRACTIONS) {
      fractions = Arrays.copyOf(fractions, thresholds.length * Tree.FRACTIONS);
    }
    int at = node * Tree.FRACTIONS;
    fractions[at] = zeros / (zeros + ones);
    fractions[at + 1] = ones / (zeros + ones);
    fractions[at + Tree.SHARE] = share;
  }

  /** For the children of a node whose rows are all whole. */
  void setFractionsFromCounts(int parent) {
    int first = fields[parent * Tree.STRIDE + Tree.FIRST_CHILD];
    int end = first + fields[parent * Tree.STRIDE + Tree.BRANCHES];
    double size = Counts.size(counts(parent));
    for (int child = first; child < end; child++) {
      long counts = counts(child);
      setFractions(child, Counts.zeros(counts), Counts.ones(counts), Counts.size(counts) / size);
    }
  }

  /** Hands the tree over, and starts the next. */
  Tree finish() {
    int size = count;
    count = 0;
    return new Tree(
        Arrays.copyOf(fields, size * Tree.STRIDE),
        Arrays.copyOf(thresholds, size),
        fractions.length == 0 ? fractions : Arrays.copyOf(fractions, size * Tree.FRACTIONS));
  }
}
