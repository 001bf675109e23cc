package lrml.fast.forest;

import lrml.fast.math.Arithmetic;

/**
 * Finds the split of highest gain among rows with fractional weights. Sums of those depend on their
 * order, so the entries pass through the very orders that Weka's sorting gives them.
 */
final class FractionalSearch {
  /** Null until a split gains. */
  FractionalSplit best;

  private final Input[] inputs;
  private final byte[] classes;
  private final Quicksort sorter;

  /** Each entry's rank by the input last sorted, above its index in the node. */
  private final long[] keys;

  /** Each entry's weight, under its class, and 0 under the other. */
  private final double[] byClass;

  private final Cuts cuts;
  private int[] rows;
  private double weight;
  private double bestGain;

  FractionalSearch(Input[] inputs, byte[] classes, int maxEntries) {
    this.inputs = inputs;
    this.classes = classes;
    keys = new long[maxEntries];
    byClass = new double[2 * maxEntries];
    sorter = new Quicksort(keys);
    cuts = new Cuts(keys, byClass);
  }

  void start(int[] rows, double[] weights) {
    this.rows = rows;
    weight = 0;
    for (int entry = 0; entry < rows.length; entry++) {
      keys[entry] = entry;
      weight += weights[entry];
      byClass[2 * entry + classes[rows[entry]]] = weights[entry];
      byClass[2 * entry + 1 - classes[rows[entry]]] = 0;
    }
    best = null;
    bestGain = SplitSearch.MIN_GAIN;
  }

  int entryAt(int position) {
    return (int) keys[position];
  }

  void consider(int index) {
    if (inputs[index].nominal()) {
      considerNominal(index, inputs[index]);
    } else {
      considerNumeric(index, inputs[index]);
    }
  }

  private void considerNominal(int index, Input input) {
    int[] ranks = input.ranks();
    double[] table = new double[2 * input.values().length];
    int firstGap = rows.length;
    for (int at = 0; at < rows.length; at++) {
      int entry = entryAt(at);
      int rank = ranks[rows[entry]];
      if (rank == input.missingRank()) {
        firstGap = Math.min(firstGap, at);
      } else {
        table[2 * rank] += byClass[2 * entry];
        table[2 * rank + 1] += byClass[2 * entry + 1];
      }
    }
    offer(index, 0, 0.5, table, firstGap);
  }

  private void considerNumeric(int index, Input input) {
    int[] ranks = input.ranks();
    for (int at = 0; at < rows.length; at++) {
      int entry = entryAt(at);
      keys[at] = (long) ranks[rows[entry]] << 32 | entry;
    }
    sorter.sort(rows.length);
    int known = rows.length;
    while (known > 0 && Quicksort.rank(keys[known - 1]) == input.missingRank()) {
      known--;
    }
    // Spreading the rows without a value over both branches can only lower what a cut gains.
    int cut = cuts.findBest(known, bestGain * weight * Arithmetic.LN_2);
    if (cut >= 0) {
      int lower = Quicksort.rank(keys[cuts.position(cut) - 1]);
      int upper = Quicksort.rank(keys[cuts.position(cut)]);
      offer(index, lower, input.thresholdBetween(lower, upper), cuts.table(cut), known);
    }
  }

  private void offer(int index, int lowerRank, double threshold, double[] table, int firstGap) {
    double[] shares = shares(table);
    Input input = inputs[index];
    for (int at = firstGap; at < rows.length; at++) {
      int entry = entryAt(at);
      if (input.ranks()[rows[entry]] == input.missingRank()) {
        for (int branch = 0; branch < shares.length; branch++) {
          table[2 * branch] += shares[branch] * byClass[2 * entry];
          table[2 * branch + 1] += shares[branch] * byClass[2 * entry + 1];
        }
      }
    }
    double gain = Entropy.before(table) - Entropy.after(table);
    if (gain > bestGain || gain == bestGain && best != null && index < best.input()) {
      bestGain = gain;
      best = new FractionalSplit(index, lowerRank, threshold, table, shares);
    }
  }

  private static double[] shares(double[] table) {
    double[] shares = new double[table.length / 2];
    double total = 0;
    for (int branch = 0; branch < shares.length; branch++) {
      shares[branch] = table[2 * branch] + table[2 * branch + 1];
      total += shares[branch];
    }
    boolean even = Math.abs(total) < Entropy.NO_WEIGHT;
    for (int branch = 0; branch < shares.length; branch++) {
      shares[branch] = even ? 1.0 / shares.length : shares[branch] / total;
    }
    return shares;
  }
}
