package lrml.core;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import weka.core.Attribute;

/**
 * Feature columns. A nominal value is its index among {@code nominalValues}, which is null for a
 * numeric feature; NaN is missing. {@code weights} is null where all rows count alike.
 */
public record Table(int rows, double[][] columns, String[][] nominalValues, double[] weights) {
  public int width() {
    return columns.length;
  }

  public boolean isNominal(int feature) {
    return nominalValues[feature] != null;
  }

  public double weight(int row) {
    return weights == null ? 1 : weights[row];
  }

  public Table take(int[] chosen) {
    double[][] own = new double[width()][];
    Arrays.setAll(own, feature -> gather(columns[feature], chosen));
    return new Table(
        chosen.length, own, nominalValues, weights == null ? null : gather(weights, chosen));
  }

  private static double[] gather(double[] column, int[] chosen) {
    return Arrays.stream(chosen).mapToDouble(row -> column[row]).toArray();
  }

  /** Names are made up, so that none can collide; no learner's result depends on them. */
  public ArrayList<Attribute> attributes() {
    ArrayList<Attribute> attributes = new ArrayList<>();
    for (int feature = 0; feature < width(); feature++) {
      String name = "x" + feature;
      attributes.add(
          isNominal(feature)
              ? new Attribute(name, new ArrayList<>(List.of(nominalValues[feature])))
              : new Attribute(name));
    }
    return attributes;
  }

  public static Attribute labelAttribute(int label) {
    return new Attribute(labelName(label), new ArrayList<>(List.of("0", "1")));
  }

  public static String labelName(int label) {
    return "y" + label;
  }

  public void copyRow(int row, double[] target, int offset) {
    for (int feature = 0; feature < width(); feature++) {
      target[offset + feature] = columns[feature][row];
    }
  }
}
