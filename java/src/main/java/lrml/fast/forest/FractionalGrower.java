package lrml.fast.forest;

import java.util.ArrayDeque;
import java.util.Arrays;
import java.util.Deque;
import lrml.fast.math.Lcg;

/**
 * Grows trees on data with missing values. A row that lacks a split's input follows every branch
 * with a fraction of its weight. Where only complete rows remain, {@link TreeGrower} takes over.
 */
final class FractionalGrower {
  private static final double PURE = 1e-6;

  /** A waiting node: one entry for each draw, in Weka's order, and its weight of each class. */
  private record Branch(int node, int[] rows, double[] weights, double zeros, double ones) {}

  private final Input[] inputs;
  private final byte[] classes;
  private final boolean[] hasGap;
  private final Nodes nodes;
  private final Window window;
  private final TreeGrower whole;
  private final FractionalSearch search;
  private final Deque<Branch> waiting = new ArrayDeque<>();

  FractionalGrower(Input[] inputs, byte[] classes, boolean[] hasGap, int size, TreeGrower whole) {
    this.inputs = inputs;
    this.classes = classes;
    this.hasGap = hasGap;
    this.whole = whole;
    nodes = whole.nodes;
    window = whole.window;
    search = new FractionalSearch(inputs, classes, size);
  }

  Tree grow(int[] bag, Lcg random) {
    window.startTree(random);
    double[] weights = new double[bag.length];
    Arrays.fill(weights, 1);
    int ones = Arrays.stream(bag).map(row -> classes[row]).sum();
    open(new Branch(nodes.reserve(1), bag, weights, bag.length - ones, ones), 1);
    while (!waiting.isEmpty()) {
      Branch branch = waiting.pop();
      if (isComplete(branch.rows())) {
        growWhole(branch);
      } else {
        expand(branch);
      }
    }
    return nodes.finish();
  }

  private void open(Branch branch, double share) {
    // Here the count only tells a branch that rows took from one that none did.
    nodes.setLeaf(branch.node(), Counts.of(branch.rows().length, 0));
    nodes.setFractions(branch.node(), branch.zeros(), branch.ones(), share);
    double total = branch.zeros() + branch.ones();
    if (total >= 2 && Math.abs(total - Math.max(branch.zeros(), branch.ones())) >= PURE) {
      waiting.push(branch);
    }
  }

  private boolean isComplete(int[] rows) {
    for (int row : rows) {
      if (hasGap[row]) {
        return false;
      }
    }
    return true;
  }

  private void growWhole(Branch branch) {
    int first = nodes.count();
    whole.growFrom(branch.node(), branch.rows());
    nodes.setFractionsFromCounts(branch.node());
    for (int node = first; node < nodes.count(); node++) {
      nodes.setFractionsFromCounts(node);
    }
  }

  private void expand(Branch branch) {
    search.start(branch.rows(), branch.weights());
    for (int drawn = 0; window.offersMore(drawn, search.best != null); drawn++) {
      search.consider(window.draw(drawn));
    }
    FractionalSplit split = search.best;
    if (split == null) {
      return;
    }
    int branches = split.shares().length;
    int firstChild = nodes.split(branch.node(), split.input(), branches, split.threshold());
    int[][] rows = new int[branches][];
    double[][] weights = new double[branches][];
    distribute(branch, split, rows, weights);
    for (int at = branches - 1; at >= 0; at--) {
      double zeros = split.weights()[2 * at];
      double ones = split.weights()[2 * at + 1];
      open(new Branch(firstChild + at, rows[at], weights[at], zeros, ones), split.shares()[at]);
    }
  }

  /** The entries reach the children in the order in which the search's last sort left them. */
  private void distribute(Branch from, FractionalSplit split, int[][] rows, double[][] weights) {
    Input input = inputs[split.input()];
    double[] shares = split.shares();
    int[] sizes = new int[shares.length + 1];
    int[] targets = new int[from.rows().length];
    for (int entry = 0; entry < targets.length; entry++) {
      targets[entry] = split.branchOf(input, from.rows()[entry]);
      sizes[targets[entry]]++;
    }
    for (int child = 0; child < shares.length; child++) {
      rows[child] = new int[sizes[child] + (shares[child] > 0 ? sizes[shares.length] : 0)];
      weights[child] = new double[rows[child].length];
      sizes[child] = 0;
    }
    for (int at = 0; at < targets.length; at++) {
      int entry = search.entryAt(at);
      int target = targets[entry];
      if (target < shares.length) {
        rows[target][sizes[target]] = from.rows()[entry];
        weights[target][sizes[target]++] = from.weights()[entry];
        continue;
      }
      for (int child = 0; child < shares.length; child++) {
        if (shares[child] > 0) {
          rows[child][sizes[child]] = from.rows()[entry];
          weights[child][sizes[child]++] = shares[child] * from.weights()[entry];
        }
      }
    }
  }
}
