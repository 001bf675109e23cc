package lrml.fast;

import java.util.Arrays;
import lrml.core.BinaryModel.Answer;
import lrml.core.Prediction;
import lrml.core.Problem;
import lrml.core.Table;

/** Combines binary answers into one learner's prediction. Only a chain's answers have an order. */
final class Tally {
  private final String learner;
  private final Table test;
  private final Prediction prediction;
  private final double[][] chainInputs;
  private final int[][] votes;
  private final int[] virtualVotes;
  private final boolean[] answered;

  Tally(String learner, int labels, Table test) {
    this.learner = learner;
    this.test = test;
    prediction = new Prediction(test.rows(), labels);
    chainInputs = new double[labels][];
    votes = new int[learner.equals("clr") ? labels : 0][test.rows()];
    virtualVotes = new int[test.rows()];
    answered = new boolean[labels];
    // A label that no row teaches has no model, and stays unset and undecided.
    Arrays.fill(prediction.confidences, 0.5);
    Arrays.fill(chainInputs, new double[test.rows()]);
  }

  double[][] inputs(Problem problem) {
    double[][] inputs = Arrays.copyOf(test.columns(), test.width() + problem.position());
    int next = test.width();
    for (int label : problem.earlierLabels()) {
      inputs[next++] = chainInputs[label];
    }
    return inputs;
  }

  void add(Problem problem, Answer answer) {
    prediction.ranOn(answer.kernel());
    answered[problem.target()] = true;
    boolean[] bits = answer.bits();
    if (learner.equals("clr")) {
      int[] own = votes[problem.target()];
      int[] other = problem.rival() == Problem.NONE ? virtualVotes : votes[problem.rival()];
      for (int row = 0; row < bits.length; row++) {
        int vote = bits[row] ? 1 : 0;
        own[row] += vote;
        other[row] += 1 - vote;
      }
      return;
    }
    for (int row = 0; row < bits.length; row++) {
      prediction.set(problem.target(), row, bits[row], answer.confidences()[row]);
      if (problem.rival() != Problem.NONE) {
        prediction.set(problem.rival(), row, !bits[row], 1 - answer.confidences()[row]);
      }
    }
    if (learner.equals("cc")) {
      chainInputs[problem.target()] = new double[bits.length];
      Arrays.setAll(chainInputs[problem.target()], row -> bits[row] ? 1 : 0);
    }
  }

  Prediction result() {
    for (int label = 0; label < votes.length; label++) {
      for (int row = 0; answered[label] && row < test.rows(); row++) {
        int won = votes[label][row];
        prediction.set(label, row, won >= virtualVotes[row], (double) won / votes.length);
      }
    }
    return prediction;
  }
}
