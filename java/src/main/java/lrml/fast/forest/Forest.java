package lrml.fast.forest;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import lrml.core.BinaryModel;
import lrml.core.PartsReader;
import lrml.core.PartsWriter;

/** Trees whose class probabilities are averaged. The first n of them are the forest of n trees. */
public record Forest(Tree[] trees) implements BinaryModel {
  public static final String KERNEL = "forest";
  public static final String FRACTIONAL = "fractional forest";

  @Override
  public Answer[] predict(double[][] inputs, int rows, int[] treeCounts) {
    double[] zeros = new double[rows];
    double[] ones = new double[rows];
    Answer[] answers = new Answer[treeCounts.length];
    int counted = 0;
    for (int stage = 0; stage < treeCounts.length; stage++) {
      while (counted < treeCounts[stage]) {
        trees[counted++].addVotes(inputs, zeros, ones);
      }
      answers[stage] = new Answer(rows, KERNEL);
      for (int row = 0; row < rows; row++) {
        double total = zeros[row] + ones[row];
        answers[stage].set(row, zeros[row] / total, ones[row] / total);
      }
    }
    return answers;
  }

  public long nodes() {
    return Arrays.stream(trees).mapToLong(tree -> tree.thresholds().length).sum();
  }

  @Override
  public String format() {
    return trees[0].isWhole() ? KERNEL : FRACTIONAL;
  }

  @Override
  public void write(PartsWriter out) {
    out.numbers(trees.length);
    for (Tree tree : trees) {
      out.array(tree.nodes());
      out.array(tree.thresholds());
      if (!tree.isWhole()) {
        out.array(tree.fractions());
      }
    }
  }

  public static Forest read(PartsReader in, boolean whole) {
    List<Tree> trees = new ArrayList<>();
    for (int left = in.number(); left > 0; left--) {
      trees.add(Tree.read(in, whole));
    }
    return new Forest(trees.toArray(Tree[]::new));
  }
}
