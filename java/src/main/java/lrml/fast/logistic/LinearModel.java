package lrml.fast.logistic;

import lrml.core.BinaryModel;
import lrml.core.PartsReader;
import lrml.core.PartsWriter;
import lrml.fast.math.Arithmetic;

/**
 * A logistic model. Term t reads input {@code sources[t]}, with {@code fills[t]} for a missing
 * value, either as it is or as the indicator of nominal value {@code levels[t]}.
 *
 * @param coefficients the intercept, then one for each term
 */
public record LinearModel(int[] sources, int[] levels, double[] fills, double[] coefficients)
    implements BinaryModel {
  public static final String KERNEL = "logistic";
  static final int AS_IT_IS = -1;

  static double term(double value, double fill, int level) {
    double known = Double.isNaN(value) ? fill : value;
    return level == AS_IT_IS ? known : known == level ? 1 : 0;
  }

  /**
   * One, as Weka computes it: the exponential of score minus score, so NaN if the score overflowed.
   */
  static double one(double score) {
    return 1 + (score - score);
  }

  @Override
  public Answer[] predict(double[][] inputs, int rows, int[] treeCounts) {
    Answer answer = new Answer(rows, KERNEL);
    for (int row = 0; row < rows; row++) {
      double score = coefficients[0];
      for (int t = 0; t < sources.length; t++) {
        score += coefficients[t + 1] * term(inputs[sources[t]][row], fills[t], levels[t]);
      }
      answer.set(row, 1 / (one(score) + Arithmetic.exp(-score)), 1 / (Arithmetic.exp(score) + 1));
    }
    return new Answer[] {answer};
  }

  @Override
  public String format() {
    return KERNEL;
  }

  @Override
  public void write(PartsWriter out) {
    out.array(sources);
    out.array(levels);
    out.array(fills);
    out.array(coefficients);
  }

  public static LinearModel read(PartsReader in) {
    return new LinearModel(in.ints(), in.ints(), in.doubles(), in.doubles());
  }
}
