package lrml.fast;

import java.util.Arrays;
import java.util.StringJoiner;
import java.util.concurrent.atomic.AtomicReferenceArray;
import lrml.core.Table;
import weka.core.Utils;

/** Grows the forests that Weka 3.7.10's RandomForest grows with its default settings. */
final class ForestTrainer implements BinaryModel.Trainer {
  private final int forestSeed;
  private final Table table;
  private final byte[][] bits;
  private final Input[] features;
  private final AtomicReferenceArray<Input> labelInputs;
  private final double[] xLogX;
  // Threads may race to fill a slot, but only ever with the same value.
  private final int[] featureTextHashes;

  /** Missing values give Weka fractional counts, and huge ones overflow its midpoints. */
  static boolean covers(Table table) {
    return Arrays.stream(table.columns())
        .flatMapToDouble(Arrays::stream)
        .allMatch(value -> Math.abs(value) < Double.MAX_VALUE / 2);
  }

  ForestTrainer(Table table, byte[][] bits, int seed) {
    forestSeed = seed;
    this.table = table;
    this.bits = bits;
    features = new Input[table.width()];
    Arrays.setAll(features, this::featureInput);
    labelInputs = new AtomicReferenceArray<>(bits.length);
    xLogX = new double[table.rows() + 1];
    Arrays.setAll(xLogX, count -> count == 0 ? 0 : count * Arithmetic.log(count));
    featureTextHashes = new int[table.rows()];
  }

  private Input featureInput(int feature) {
    double[] column = table.columns()[feature];
    if (!table.isNominal(feature)) {
      return Input.numeric(column);
    }
    int[] codes = Arrays.stream(column).mapToInt(value -> (int) value).toArray();
    return Input.nominal(codes, table.nominalValues()[feature].length);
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
    int[] timesDrawn = new int[rows.length];
    TreeGrower grower = new TreeGrower(inputs, rows, bits[problem.target()], xLogX);
    Lcg seeds = new Lcg(forestSeed);
    Tree[] trees = new Tree[treeCount];
    for (int tree = 0; tree < treeCount; tree++) {
      long seed = seeds.bits(32);
      int seedRow = drawBag(tree, timesDrawn, new Lcg(seed).below(rows.length));
      trees[tree] = grower.grow(timesDrawn, new Lcg(textHash(rows[seedRow], labelColumns) + seed));
    }
    return new Forest(trees);
  }

  /** Counts how often the tree's bag holds each row, and returns the row of one given draw. */
  private int drawBag(int tree, int[] timesDrawn, int reportedDraw) {
    Arrays.fill(timesDrawn, 0);
    Lcg random = new Lcg(forestSeed + tree);
    int size = timesDrawn.length;
    // Weka samples through an alias table. With equal weights a slot can fall short of 1 by a
    // rounding error, and a draw in that gap yields row 0.
    double slot = size * (1.0 / size);
    int reported = 0;
    for (int draw = 0; draw < size; draw++) {
      double point = size * random.fraction();
      int row = (int) point;
      row = point < slot + row ? row : 0;
      timesDrawn[row]++;
      if (draw == reportedDraw) {
        reported = row;
      }
    }
    return reported;
  }

  /** The hash of the row as Weka prints it, from which each tree takes its seed. */
  private int textHash(int row, int[] labelColumns) {
    int hash = featureTextHashes[row];
    if (hash == 0) {
      StringJoiner text = new StringJoiner(",");
      for (int feature = 0; feature < table.width(); feature++) {
        double value = table.columns()[feature][row];
        text.add(
            table.isNominal(feature)
                ? Utils.quote(table.nominalValues()[feature][(int) value])
                : Utils.doubleToString(value, 6));
      }
      hash = text.toString().hashCode();
      featureTextHashes[row] = hash;
    }
    for (int label : labelColumns) {
      hash = 31 * (31 * hash + ',') + '0' + (bits[label][row] & 1);
    }
    return hash;
  }
}
