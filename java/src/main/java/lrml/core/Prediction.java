package lrml.core;

import java.util.Set;
import java.util.TreeSet;

/** A bit and a confidence for each label and test row, label by label. */
public final class Prediction {
  public final byte[] bits;
  public final double[] confidences;
  private final Set<String> kernels = new TreeSet<>();
  private final int rows;

  public Prediction(int rows, int labels) {
    this.rows = rows;
    bits = new byte[Math.multiplyExact(rows, labels)];
    confidences = new double[bits.length];
  }

  public void set(int label, int row, boolean bit, double confidence) {
    bits[label * rows + row] = (byte) (bit ? 1 : 0);
    confidences[label * rows + row] = confidence;
  }

  public void ranOn(String kernel) {
    kernels.add(kernel);
  }

  /** Which implementations trained the base models. */
  public String[] kernels() {
    return kernels.toArray(String[]::new);
  }
}
