package lrml.fast;

import java.util.Arrays;

/**
 * Grows one problem's trees, depth first. A node is a range of {@code rows}, each row once, with
 * the number of times that it was drawn in {@code weights}.
 */
final class TreeGrower {
  private final Input[] inputs;
  private final int[] problemRows;
  private final byte[] classes;
  private final int drawsPerNode;
  private final int[] window;
  private final SplitSearch search;

  private final int[] rows;
  private final long[] weights;
  private final int[] spareRows;
  private final long[] spareWeights;

  private int[] nodes = new int[64 * Tree.STRIDE];
  private double[] thresholds = new double[64];
  private int nodeCount;

  /** Triples of node, from and to. Waiting nodes hold disjoint rows, at least two each. */
  private final int[] waiting;

  private int waitingEnd;

  TreeGrower(Input[] inputs, int[] problemRows, byte[] classes, double[] xLogX) {
    this.inputs = inputs;
    this.problemRows = problemRows;
    this.classes = classes;
    drawsPerNode = (int) (Arithmetic.log(inputs.length + 1) / Arithmetic.log(2)) + 1;
    window = new int[inputs.length];
    rows = new int[problemRows.length];
    weights = new long[rows.length];
    spareRows = new int[rows.length];
    spareWeights = new long[rows.length];
    waiting = new int[3 * (rows.length / 2 + 1)];
    search = new SplitSearch(inputs, rows, weights, xLogX);
  }

  Tree grow(int[] timesDrawn, Lcg random) {
    Arrays.setAll(window, input -> input);
    nodeCount = 0;
    plantRoot(timesDrawn);
    while (waitingEnd > 0) {
      waitingEnd -= 3;
      expand(waiting[waitingEnd], waiting[waitingEnd + 1], waiting[waitingEnd + 2], random);
    }
    return new Tree(
        Arrays.copyOf(nodes, nodeCount * Tree.STRIDE), Arrays.copyOf(thresholds, nodeCount));
  }

  private void plantRoot(int[] timesDrawn) {
    int size = 0;
    long total = 0;
    for (int at = 0; at < timesDrawn.length; at++) {
      int row = problemRows[at];
      long weight = Counts.of(timesDrawn[at], classes[row]);
      rows[size] = row;
      weights[size] = weight;
      total += weight;
      size += -timesDrawn[at] >>> 31;
    }
    open(reserve(1), total, 0, size);
  }

  private int reserve(int count) {
    int first = nodeCount;
    nodeCount += count;
    if (nodeCount > thresholds.length) {
      nodes = Arrays.copyOf(nodes, 2 * nodeCount * Tree.STRIDE);
      thresholds = Arrays.copyOf(thresholds, 2 * nodeCount);
    }
    return first;
  }

  /** Writes the node as a leaf, and queues it if it holds both classes. */
  private void open(int node, long counts, int from, int to) {
    int at = node * Tree.STRIDE;
    nodes[at + Tree.INPUT] = 0;
    nodes[at + Tree.FIRST_CHILD] = 0;
    nodes[at + Tree.BRANCHES] = 0;
    nodes[at + Tree.ZEROS] = Counts.zeros(counts);
    nodes[at + Tree.ONES] = Counts.ones(counts);
    thresholds[node] = 0;
    if (Counts.isMixed(counts)) {
      waiting[waitingEnd++] = node;
      waiting[waitingEnd++] = from;
      waiting[waitingEnd++] = to;
    }
  }

  private void expand(int node, int from, int to, Lcg random) {
    int at = node * Tree.STRIDE;
    long total = Counts.of(nodes[at + Tree.ZEROS], 0) + Counts.of(nodes[at + Tree.ONES], 1);
    search.start(from, to, total);
    // Drawn inputs move to the window's end, and the next node starts from that order.
    for (int drawn = 0; drawn < window.length; drawn++) {
      if (drawn >= drawsPerNode && search.foundGain()) {
        break;
      }
      int last = window.length - 1 - drawn;
      int pick = random.below(last + 1);
      int input = window[pick];
      window[pick] = window[last];
      window[last] = input;
      search.consider(input);
    }
    if (!search.foundGain()) {
      return;
    }
    Input input = inputs[search.bestInput];
    int branches = input.multiway() ? input.values().length : 2;
    int firstChild = reserve(branches);
    nodes[at + Tree.INPUT] = search.bestInput;
    nodes[at + Tree.FIRST_CHILD] = firstChild;
    nodes[at + Tree.BRANCHES] = branches;
    if (input.multiway()) {
      splitByValue(input, firstChild, from, to);
      return;
    }
    thresholds[node] = input.thresholdBetween(search.bestLowerRank, search.bestUpperRank);
    long left = search.bestLeft;
    int middle = partition(input.ranks(), search.bestLowerRank, from, to);
    open(firstChild + 1, total - left, middle, to);
    open(firstChild, left, from, middle);
  }

  /** Moves rows up to the rank to the front, without a branch that the processor could miss. */
  private int partition(int[] ranks, int lowerRank, int from, int to) {
    int left = from;
    int right = 0;
    for (int at = from; at < to; at++) {
      int row = rows[at];
      long weight = weights[at];
      int goesRight = (lowerRank - ranks[row]) >>> 31;
      rows[left] = row;
      weights[left] = weight;
      spareRows[right] = row;
      spareWeights[right] = weight;
      left += 1 - goesRight;
      right += goesRight;
    }
    System.arraycopy(spareRows, 0, rows, left, right);
    System.arraycopy(spareWeights, 0, weights, left, right);
    return left;
  }

  private void splitByValue(Input input, int firstChild, int from, int to) {
    int branches = input.values().length;
    int[] ends = new int[branches + 1];
    long[] counts = new long[branches];
    for (int at = from; at < to; at++) {
      int value = input.ranks()[rows[at]];
      ends[value + 1]++;
      counts[value] += weights[at];
    }
    for (int value = 0; value < branches; value++) {
      ends[value + 1] += ends[value];
    }
    for (int value = branches - 1; value >= 0; value--) {
      open(firstChild + value, counts[value], from + ends[value], from + ends[value + 1]);
    }
    for (int at = from; at < to; at++) {
      int target = ends[input.ranks()[rows[at]]]++;
      spareRows[target] = rows[at];
      spareWeights[target] = weights[at];
    }
    System.arraycopy(spareRows, 0, rows, from, to - from);
    System.arraycopy(spareWeights, 0, weights, from, to - from);
  }
}
