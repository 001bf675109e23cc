package lrml.fast.logistic;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import lrml.core.Problem;
import lrml.core.Table;

/**
 * Prepares a problem as Weka 3.7.10's Logistic does, on arrays instead of through three filters.
 * Sums run in row order, because their last bits reach the optimiser.
 */
public final class LogisticTrainer {
  /** A standardised column of the design matrix. */
  private record Term(int source, int level, double fill, double mean, double spread, double[] z) {}

  private LogisticTrainer() {}

  public static LinearModel train(Table table, byte[][] bits, Problem problem, double ridge)
      throws Exception {
    int[] rows = problem.rows(bits);
    List<Term> terms = new ArrayList<>();
    for (int feature = 0; feature < table.width(); feature++) {
      double[] column = table.columns()[feature];
      double[] values = new double[rows.length];
      for (int at = 0; at < rows.length; at++) {
        values[at] = column[rows[at]];
      }
      int levels = table.isNominal(feature) ? table.nominalValues()[feature].length : 0;
      addTerms(terms, feature, values, levels);
    }
    int source = table.width();
    for (int label : problem.earlierLabels()) {
      addTerms(terms, source++, gather(bits[label], rows), 2);
    }
    double[][] design = terms.stream().map(Term::z).toArray(double[][]::new);
    double[] coefficients = new Design(design, gather(bits[problem.target()], rows), ridge).fit();
    for (int t = 0; t < terms.size(); t++) {
      if (terms.get(t).spread() != 0) {
        coefficients[t + 1] /= terms.get(t).spread();
        coefficients[0] -= coefficients[t + 1] * terms.get(t).mean();
      }
    }
    return new LinearModel(
        terms.stream().mapToInt(Term::source).toArray(),
        terms.stream().mapToInt(Term::level).toArray(),
        terms.stream().mapToDouble(Term::fill).toArray(),
        coefficients);
  }

  private static double[] gather(byte[] column, int[] rows) {
    double[] values = new double[rows.length];
    for (int at = 0; at < rows.length; at++) {
      values[at] = column[rows[at]] & 1;
    }
    return values;
  }

  /** {@code levels} is the number of nominal values, or 0 for a numeric input. */
  private static void addTerms(List<Term> terms, int source, double[] values, int levels) {
    double fill = levels == 0 ? mean(values) : mode(values, levels);
    for (int at = 0; at < values.length; at++) {
      values[at] = LinearModel.term(values[at], fill, LinearModel.AS_IT_IS);
    }
    if (Arrays.stream(values).allMatch(value -> value == values[0])
        || levels > 0 && isIdentifier(values, levels)) {
      return;
    }
    if (levels <= 2) {
      terms.add(standardised(source, LinearModel.AS_IT_IS, fill, values));
      return;
    }
    for (int level = 0; level < levels; level++) {
      double[] indicator = new double[values.length];
      for (int at = 0; at < values.length; at++) {
        indicator[at] = LinearModel.term(values[at], fill, level);
      }
      terms.add(standardised(source, level, fill, indicator));
    }
  }

  /** Weka drops a nominal input on which over 99% of the rows differ. */
  private static boolean isIdentifier(double[] values, int levels) {
    long distinct = Arrays.stream(counts(values, levels)).filter(count -> count > 0).count();
    return (double) distinct / values.length * 100.0 > 99.0;
  }

  private static int[] counts(double[] values, int levels) {
    int[] counts = new int[levels];
    for (double value : values) {
      if (!Double.isNaN(value)) {
        counts[(int) value]++;
      }
    }
    return counts;
  }

  private static double mode(double[] values, int levels) {
    int[] counts = counts(values, levels);
    int mode = 0;
    for (int level = 1; level < levels; level++) {
      mode = counts[level] > counts[mode] ? level : mode;
    }
    return mode;
  }

  private static double mean(double[] values) {
    double sum = 0;
    int known = 0;
    for (double value : values) {
      if (!Double.isNaN(value)) {
        sum += value;
        known++;
      }
    }
    return known == 0 ? 0 : sum / known;
  }

  private static Term standardised(int source, int level, double fill, double[] values) {
    double sum = 0;
    double squares = 0;
    for (double value : values) {
      sum += value;
      squares += value * value;
    }
    double count = values.length;
    double mean = sum / count;
    double spread = Math.sqrt(Math.abs(squares - count * mean * mean) / (count - 1));
    if (spread != 0) {
      for (int at = 0; at < values.length; at++) {
        values[at] = (values[at] - mean) / spread;
      }
    }
    return new Term(source, level, fill, mean, spread, values);
  }
}
