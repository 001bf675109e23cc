package lrml.fast.forest;

import java.util.Arrays;
import lrml.fast.math.Lcg;

/**
 * Grows one problem's trees on complete rows, depth first. A node is a range of {@code rows}, each
 * row once, with the number of times that it was drawn in {@code weights}.
 */
final class TreeGrower {
  final Nodes nodes = new Nodes();
  final Window window;

  private final Input[] inputs;
  private final byte[] classes;
  private final SplitSearch search;

  private final int[] rows;
  private final long[] weights;

  /** All zero between calls. */
  private final int[] timesDrawn;

  /** Triples of node, from and to. Waiting nodes hold disjoint rows, at least two each. */
  private final int[] waiting;

  private int waitingEnd;

  TreeGrower(Input[] inputs, byte[] classes, int bagSize, double[] xLogX) {
    this.inputs = inputs;
    this.classes = classes;
    window = new Window(inputs.length);
    rows = new int[bagSize];
    weights = new long[bagSize];
    timesDrawn = new int[classes.length];
    waiting = new int[3 * (bagSize / 2 + 1)];
    search = new SplitSearch(inputs, rows, weights, xLogX);
  }

  /** Each of the candidates was drawn so many {@code times}, perhaps never. */
  Tree grow(int[] candidates, int[] times, Lcg random) {
    window.startTree(random);
    grow(nodes.reserve(1), candidates, times);
    return nodes.finish();
  }

  void growFrom(int node, int[] bag) {
    for (int row : bag) {
      timesDrawn[row]++;
    }
    int[] times = new int[bag.length];
    for (int at = 0; at < bag.length; at++) {
      times[at] = timesDrawn[bag[at]];
      timesDrawn[bag[at]] = 0;
    }
    grow(node, bag, times);
  }

  private void grow(int root, int[] candidates, int[] times) {
    plant(root, candidates, times);
    while (waitingEnd > 0) {
      waitingEnd -= 3;
      expand(waiting[waitingEnd], waiting[waitingEnd + 1], waiting[waitingEnd + 2]);
    }
  }

  private void plant(int root, int[] candidates, int[] times) {
    int size = 0;
    long total = 0;
    for (int at = 0; at < candidates.length; at++) {
      long weight = Counts.of(times[at], classes[candidates[at]]);
      rows[size] = candidates[at];
      weights[size] = weight;
      total += weight;
      size += -times[at] >>> 31;
    }
    open(root, total, 0, size);
  }

  /** Writes the node as a leaf, and queues it if it holds both classes. */
  private void open(int node, long counts, int from, int to) {
    nodes.setLeaf(node, counts);
    if (Counts.isMixed(counts)) {
      waiting[waitingEnd++] = node;
      waiting[waitingEnd++] = from;
      waiting[waitingEnd++] = to;
    }
  }

  private void expand(int node, int from, int to) {
    long total = nodes.counts(node);
    search.start(from, to, total);
    for (int drawn = 0; window.offersMore(drawn, search.foundGain()); drawn++) {
      search.consider(window.draw(drawn));
    }
    if (!search.foundGain()) {
      return;
    }
    Input input = inputs[search.bestInput];
    if (input.multiway()) {
      splitByValue(input, nodes.split(node, search.bestInput, input.values().length, 0), from, to);
      return;
    }
    double threshold = input.thresholdBetween(search.bestLowerRank, search.bestUpperRank);
    int firstChild = nodes.split(node, search.bestInput, 2, threshold);
    long left = search.bestLeft;
    boolean goesOn = Counts.isMixed(left) || Counts.isMixed(total - left);
    int middle = goesOn ? partition(input.ranks(), search.bestLowerRank, from, to) : from;
    open(firstChild + 1, total - left, middle, to);
    open(firstChild, left, from, middle);
  }

  /** Moves rows up to the rank to the front, without a branch that the processor could miss. */
  private int partition(int[] ranks, int lowerRank, int from, int to) {
    int left = from;
    for (int at = from; at < to; at++) {
      int row = rows[at];
      long weight = weights[at];
      rows[at] = rows[left];
      weights[at] = weights[left];
      rows[left] = row;
      weights[left] = weight;
      left += (ranks[row] - lowerRank - 1) >>> 31;
    }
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
    int[] oldRows = Arrays.copyOfRange(rows, from, to);
    long[] oldWeights = Arrays.copyOfRange(weights, from, to);
    for (int at = 0; at < oldRows.length; at++) {
      int target = from + ends[input.ranks()[oldRows[at]]]++;
      rows[target] = oldRows[at];
      weights[target] = oldWeights[at];
    }
  }
}
