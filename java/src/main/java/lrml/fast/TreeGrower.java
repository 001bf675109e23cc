package lrml.fast;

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
  private final int[] spareRows;
  private final long[] spareWeights;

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
    spareRows = new int[bagSize];
    spareWeights = new long[bagSize];
    timesDrawn = new int[classes.length];
    waiting = new int[3 * (bagSize / 2 + 1)];
    search = new SplitSearch(inputs, rows, weights, xLogX);
  }

  /** Taking the rows in the order of {@code candidates}, which ascend, spares the caches. */
  Tree grow(int[] bag, int[] candidates, Lcg random) {
    window.startTree(random);
    grow(nodes.reserve(1), bag, candidates);
    return nodes.finish();
  }

  void growFrom(int node, int[] bag) {
    grow(node, bag, bag);
  }

  private void grow(int root, int[] bag, int[] candidates) {
    plant(root, bag, candidates);
    while (waitingEnd > 0) {
      waitingEnd -= 3;
      expand(waiting[waitingEnd], waiting[waitingEnd + 1], waiting[waitingEnd + 2]);
    }
  }

  private void plant(int root, int[] bag, int[] candidates) {
    for (int row : bag) {
      timesDrawn[row]++;
    }
    int size = 0;
    long total = 0;
    for (int row : candidates) {
      long weight = Counts.of(timesDrawn[row], classes[row]);
      rows[size] = row;
      weights[size] = weight;
      total += weight;
      size += -timesDrawn[row] >>> 31;
      timesDrawn[row] = 0;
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
