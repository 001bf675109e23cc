package lrml.fast.forest;

import java.util.Arrays;
import java.util.StringJoiner;
import java.util.concurrent.atomic.AtomicReferenceArray;
import java.util.stream.IntStream;
import lrml.core.BinaryModel;
import lrml.core.Problem;
import lrml.core.Table;
import lrml.fast.math.Arithmetic;
import lrml.fast.math.Lcg;
import weka.core.Utils;

/** Grows the forests that Weka 3.7.10's RandomForest grows with its default settings. */
public final class ForestTrainer implements BinaryModel.Trainer {
  private final int forestSeed;
  private final Bags bags;
  private final Table table;
  private final byte[][] bits;
  private final Input[] features;
  private final AtomicReferenceArray<Input> labelInputs;
  private final double[] xLogX;
  private final boolean[] hasGap;
  private final boolean hasGaps;
  // Threads may race to fill a slot, but only ever with the same value.
  private final int[] featureTextHashes;

  /** Weights change the bags, and huge values overflow Weka's midpoints. */
  public static boolean covers(Table table) {
    return table.weights() == null
        && Arrays.stream(table.columns())
            .flatMapToDouble(Arrays::stream)
            .noneMatch(value -> Math.abs(value) >= Double.MAX_VALUE / 2);
  }

  public ForestTrainer(Table table, byte[][] bits, int seed) {
    forestSeed = seed;
    bags = new Bags(seed, table.rows());
    this.table = table;
    this.bits = bits;
    features = new Input[table.width()];
    Arrays.setAll(features, this::featureInput);
    labelInputs = new AtomicReferenceArray<>(bits.length);
    xLogX = new double[table.rows() + 1];
    Arrays.setAll(xLogX, count -> count == 0 ? 0 : count * Arithmetic.log(count));
    hasGap = new boolean[table.rows()];
    for (double[] column : table.columns()) {
      for (int row = 0; row < column.length; row++) {
        hasGap[row] |= Double.isNaN(column[row]);
      }
    }
    hasGaps = IntStream.range(0, hasGap.length).anyMatch(row -> hasGap[row]);
    featureTextHashes = new int[table.rows()];
  }

  private Input featureInput(int feature) {
    double[] column = table.columns()[feature];
    if (!table.isNominal(feature)) {
      return Input.numeric(column);
    }
    int levels = table.nominalValues()[feature].length;
    int[] codes = new int[column.length];
    Arrays.setAll(codes, row -> Double.isNaN(column[row]) ? levels : (int) column[row]);
    return Input.nominal(codes, levels);
  }

  private Input labelInput(int label) {
    if (labelInputs.get(label) == null) {
      int[] codes = new int[table.rows()];
      Arrays.setAll(codes, row -> bits[label][row] & 1);
      labelInputs.set(label, Input.nominal(codes, 2));
    }
    return labelInputs.get(label);
  }

  @Override
  public Forest train(Problem problem, int treeCount) {
    Input[] inputs = Arrays.copyOf(features, features.length + problem.position());
    int next = features.length;
    for (int label : problem.earlierLabels()) {
      inputs[next++] = labelInput(label);
    }
    int[] rows = problem.rows(bits);
    int[] labelColumns = problem.labelColumns();
    byte[] classes = bits[problem.target()];
    TreeGrower whole = new TreeGrower(inputs, classes, rows.length, xLogX);
    FractionalGrower fractional =
        hasGaps && Arrays.stream(rows).anyMatch(row -> hasGap[row])
            ? new FractionalGrower(inputs, classes, hasGap, rows.length, whole)
            : null;
    Lcg seeds = new Lcg(forestSeed);
    Tree[] trees = new Tree[treeCount];
    for (int tree = 0; tree < treeCount; tree++) {
      long seed = seeds.bits(32);
      Bags.Bag bag = bags.of(tree, rows.length);
      int seedRow = rows[bag.positions()[new Lcg(seed).below(rows.length)]];
      Lcg random = new Lcg(textHash(seedRow, labelColumns) + seed);
      trees[tree] =
          fractional == null
              ? whole.grow(rows, bag.times(), random)
              : fractional.grow(
                  Arrays.stream(bag.positions()).map(at -> rows[at]).toArray(), random);
    }
    return new Forest(trees);
  }

  /** The hash of the row as Weka prints it, from which each tree takes its seed. */
  private int textHash(int row, int[] labelColumns) {
    int hash = featureTextHashes[row];
    if (hash == 0) {
      StringJoiner text = new StringJoiner(",");
      for (int feature = 0; feature < table.width(); feature++) {
        text.add(cellText(feature, table.columns()[feature][row]));
      }
      hash = text.toString().hashCode();
      featureTextHashes[row] = hash;
    }
    for (int label : labelColumns) {
      hash = 31 * (31 * hash + ',') + '0' + (bits[label][row] & 1);
    }
    return hash;
  }

  private String cellText(int feature, double value) {
    if (Double.isNaN(value)) {
      return "?";
    }
    return table.isNominal(feature)
        ? Utils.quote(table.nominalValues()[feature][(int) value])
        : Utils.doubleToString(value, 6);
  }
}
