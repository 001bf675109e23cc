package lrml.core;

/** A trained answer to one {@link Problem}. */
public interface BinaryModel {
  /**
   * @param inputs the feature columns, then one column for each earlier label of a chain
   * @param treeCounts ascending sizes at which to read a forest; other models get one entry
   * @return one answer for each tree count
   */
  Answer[] predict(double[][] inputs, int rows, int[] treeCounts) throws Exception;

  /** The name of what {@link #write} writes. */
  String format();

  void write(PartsWriter out);

  /** Trains models of one kind on one fold; safe to call from several threads. */
  interface Trainer {
    BinaryModel train(Problem problem, int trees) throws Exception;
  }

  /** A bit and the probability of class 1 for each test row. */
  record Answer(boolean[] bits, double[] confidences, String kernel) {
    public Answer(int rows, String kernel) {
      this(new boolean[rows], new double[rows], kernel);
    }

    /** As in Mulan, the bit is set unless class 0 is strictly more probable. */
    public void set(int row, double zero, double one) {
      bits[row] = !(zero > one);
      confidences[row] = one;
    }
  }
}
