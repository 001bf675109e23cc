package lrml.fast.forest;

/**
 * Finds the first of the best cuts through sorted entries with fractional weights. As in {@link
 * SplitSearch}, blocks of cuts are bounded by their corners, and few cuts get Weka's exact gain.
 */
final class Cuts {
  private static final int BLOCK = 12;

  private final long[] keys;
  private final double[] byClass;
  private final int[] positions;

  /** For each cut, the weights of both classes on its left. */
  private final double[] lefts;

  private final double[] blockEnds;
  private final int[] finalists;
  private final double[] finalistPurities;
  private int finalistCount;
  private double zeros;
  private double ones;
  private double slack;
  private double floor;

  Cuts(long[] keys, double[] byClass) {
    this.keys = keys;
    this.byClass = byClass;
    positions = new int[keys.length];
    lefts = new double[2 * keys.length];
    blockEnds = new double[keys.length / BLOCK + 2];
    finalists = new int[keys.length];
    finalistPurities = new double[keys.length];
  }

  /** The number of entries on the cut's left. */
  int position(int cut) {
    return positions[cut];
  }

  /** Both classes' weights on the left, then on the right. Weka finds those by subtraction. */
  double[] table(int cut) {
    double rightZeros = zeros;
    double rightOnes = ones;
    for (int at = 0; at < positions[cut]; at++) {
      rightZeros -= byClass[2 * (int) keys[at]];
      rightOnes -= byClass[2 * (int) keys[at] + 1];
    }
    return new double[] {lefts[2 * cut], lefts[2 * cut + 1], rightZeros, rightOnes};
  }

  /** Returns -1 if no cut comes near raising the purity by {@code wanted}. */
  int findBest(int entries, double wanted) {
    int count = list(entries);
    if (count == 0) {
      return -1;
    }
    // Without weight, all cuts tie.
    boolean weighs = zeros + ones >= 2 * Entropy.NO_WEIGHT;
    slack = weighs ? (zeros + ones) * Entropy.ROUGH_SLACK : Double.POSITIVE_INFINITY;
    floor = Entropy.roughPurity(zeros, ones) + 0.999 * wanted - slack;
    finalistCount = 0;
    if (count <= 2 * BLOCK) {
      screen(0, count);
    } else {
      screenBlocks(count - 1);
    }
    return finalistCount == 0 ? -1 : bestFinalist();
  }

  private int list(int entries) {
    double leftZeros = 0;
    double leftOnes = 0;
    int count = 0;
    int lastRank = Quicksort.rank(keys[0]);
    for (int at = 0; at < entries; at++) {
      long key = keys[at];
      lefts[2 * count] = leftZeros;
      lefts[2 * count + 1] = leftOnes;
      positions[count] = at;
      count += (lastRank - Quicksort.rank(key)) >>> 31;
      lastRank = Quicksort.rank(key);
      leftZeros += byClass[2 * (int) key];
      leftOnes += byClass[2 * (int) key + 1];
    }
    zeros = leftZeros;
    ones = leftOnes;
    return count;
  }

  private void screenBlocks(int lastCut) {
    int blocks = (lastCut + BLOCK - 1) / BLOCK;
    for (int block = 0; block <= blocks; block++) {
      int cut = Math.min(block * BLOCK, lastCut);
      blockEnds[block] = purity(cut, cut);
      floor = Math.max(floor, blockEnds[block] - slack);
    }
    for (int block = 0; block < blocks; block++) {
      int first = block * BLOCK;
      int end = Math.min(first + BLOCK, lastCut);
      if (blockEnds[block] >= floor
          || blockEnds[block + 1] >= floor
          || purity(first, end) >= floor
          || purity(end, first) >= floor) {
        screen(first, end);
      }
    }
    screen(lastCut, lastCut + 1);
  }

  private void screen(int firstCut, int endCut) {
    for (int cut = firstCut; cut < endCut; cut++) {
      double purity = purity(cut, cut);
      if (purity >= floor) {
        finalists[finalistCount] = cut;
        finalistPurities[finalistCount++] = purity;
        floor = Math.max(floor, purity - slack);
      }
    }
  }

  /** With the weights of class 0 from one cut, and those of class 1 from another. */
  private double purity(int zerosCut, int onesCut) {
    double leftZeros = lefts[2 * zerosCut];
    double leftOnes = lefts[2 * onesCut + 1];
    return Entropy.roughPurity(leftZeros, leftOnes)
        + Entropy.roughPurity(zeros - leftZeros, ones - leftOnes);
  }

  private int bestFinalist() {
    int count = 0;
    for (int at = 0; at < finalistCount; at++) {
      if (finalistPurities[at] >= floor) {
        finalists[count++] = finalists[at];
      }
    }
    int best = finalists[0];
    if (count > 1) {
      double prior = Entropy.before(new double[] {zeros, ones});
      double bestGain = Double.NEGATIVE_INFINITY;
      for (int at = 0; at < count; at++) {
        double gain = prior - Entropy.after(table(finalists[at]));
        if (gain > bestGain) {
          bestGain = gain;
          best = finalists[at];
        }
      }
    }
    return best;
  }
}
