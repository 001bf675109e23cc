package lrml.fast.forest;

import java.util.Arrays;
import lrml.fast.math.Arithmetic;

/**
 * Finds a node's split of highest information gain; ties go to the lower input, then the lower cut.
 *
 * <p>Candidates are screened by their purity, which is minus the entropy after the split times the
 * node's size. Only those within rounding distance of the best get Weka's exact gain.
 */
final class SplitSearch {
  static final double MIN_GAIN = 1e-6;

  /** Per row; a thousand times the rounding error of a purity. */
  private static final double SLACK = 1e-11;

  private static final int BLOCK = 16;

  int bestInput;
  int bestLowerRank;
  int bestUpperRank;
  long bestLeft;

  private final Input[] inputs;
  private final int[] rows;
  private final long[] weights;
  private final double[] xLogX;
  private final Histogram histogram;
  private final double[] blockEnds;

  private int from;
  private int to;
  private long total;
  private double scale;
  private double priorEntropy;
  private double slack;
  private double floor;
  private double bestGain;

  SplitSearch(Input[] inputs, int[] rows, long[] weights, double[] xLogX) {
    this.inputs = inputs;
    this.rows = rows;
    this.weights = weights;
    this.xLogX = xLogX;
    int maxRanks = Arrays.stream(inputs).mapToInt(input -> input.values().length).max().orElse(0);
    histogram = new Histogram(rows, weights, maxRanks);
    blockEnds = new double[maxRanks / BLOCK + 2];
  }

  void start(int from, int to, long total) {
    this.from = from;
    this.to = to;
    this.total = total;
    int size = Counts.size(total);
    double unsplit = addBranch(0, total);
    scale = size * Arithmetic.LN_2;
    priorEntropy = -unsplit / scale;
    slack = size * SLACK;
    floor = unsplit + MIN_GAIN * scale - slack;
    bestGain = MIN_GAIN;
    bestInput = -1;
  }

  boolean foundGain() {
    return bestInput >= 0;
  }

  void consider(int index) {
    // After a split into pure branches, only a lower input can win, by a tie.
    if (bestGain == priorEntropy && index > bestInput && foundGain()) {
      return;
    }
    Input input = inputs[index];
    if (input.values().length == 2) {
      considerTwoValues(index, input.ranks());
      return;
    }
    if (!input.nominal() && Histogram.suitsBands(input, to - from)) {
      considerBands(index, histogram.fillBands(input, from, to));
      histogram.clear(input);
      return;
    }
    int distinct = histogram.fill(input, from, to);
    if (input.multiway()) {
      considerEveryValue(index, distinct);
    } else if (distinct <= 2 * BLOCK) {
      considerCuts(index, 0, distinct - 1);
    } else {
      considerBlocks(index, distinct - 1);
    }
  }

  private void considerTwoValues(int index, int[] ranks) {
    long left = 0;
    for (int at = from; at < to; at++) {
      left += weights[at] & (ranks[rows[at]] - 1);
    }
    double purity = purity(left);
    if (purity >= floor) {
      offer(index, purity, left, 0, 1);
    }
  }

  /** Values without rows would add exact zeros, so they can be skipped. */
  private void considerEveryValue(int index, int distinct) {
    double purity = 0;
    long before = 0;
    for (int at = 0; at < distinct; at++) {
      purity = addBranch(purity, histogram.upTo[at] - before);
      before = histogram.upTo[at];
    }
    offer(index, purity, 0, 0, 0);
  }

  private void considerCuts(int index, int firstCut, int endCut) {
    long[] upTo = histogram.upTo;
    for (int cut = firstCut; cut < endCut; cut++) {
      double purity = purity(upTo[cut]);
      if (purity >= floor) {
        offer(index, purity, upTo[cut], histogram.ranks[cut], histogram.ranks[cut + 1]);
      }
    }
  }

  private void considerBlocks(int index, int cuts) {
    long[] upTo = histogram.upTo;
    int blocks = (cuts + BLOCK - 1) / BLOCK;
    weighBlockEnds(upTo, blocks, BLOCK, cuts);
    for (int block = 0; block < blocks; block++) {
      int first = block * BLOCK;
      int end = Math.min(first + BLOCK, cuts);
      if (mayHoldBest(block, upTo[first], upTo[end])) {
        considerCuts(index, first, end);
      }
    }
  }

  /** Here a band is a block, and only those that need a look have their cuts listed. */
  private void considerBands(int index, int bands) {
    long[] before = histogram.beforeBand;
    weighBlockEnds(before, bands, 1, bands);
    for (int band = 0; band < bands; band++) {
      if (mayHoldBest(band, before[band], before[band + 1])) {
        considerCuts(index, 0, histogram.listBand(band));
      }
    }
  }

  private void weighBlockEnds(long[] lefts, int blocks, int step, int last) {
    double reached = floor;
    for (int block = 0; block <= blocks; block++) {
      blockEnds[block] = purity(lefts[Math.min(block * step, last)]);
      if (blockEnds[block] - slack > reached) {
        reached = blockEnds[block] - slack;
      }
    }
    floor = reached;
  }

  /**
   * Purity is convex in the two counts on the left, and both only grow along a block of cuts. So no
   * cut beats the corners of the rectangle that its block spans, and most blocks need no look.
   */
  private boolean mayHoldBest(int block, long firstLeft, long lastLeft) {
    long moreZeros = Counts.of(Counts.zeros(lastLeft - firstLeft), 0);
    return blockEnds[block] >= floor
        || blockEnds[block + 1] >= floor
        || purity(firstLeft + moreZeros) >= floor
        || purity(lastLeft - moreZeros) >= floor;
  }

  private void offer(int index, double purity, long left, int lowerRank, int upperRank) {
    double gain = priorEntropy - -purity / scale;
    if (gain > bestGain || gain == bestGain && index < bestInput) {
      bestGain = gain;
      bestInput = index;
      bestLeft = left;
      bestLowerRank = lowerRank;
      bestUpperRank = upperRank;
      floor = Math.max(floor, purity - slack);
    }
  }

  private double purity(long left) {
    return addBranch(addBranch(0, left), total - left);
  }

  /** The order of these additions is Weka's, and decides between near-equal splits. */
  private double addBranch(double purity, long counts) {
    int zeros = Counts.zeros(counts);
    int ones = Counts.ones(counts);
    return purity + xLogX[zeros] + xLogX[ones] - xLogX[zeros + ones];
  }
}
