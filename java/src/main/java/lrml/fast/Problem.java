package lrml.fast;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import lrml.core.Recipe;

/**
 * One binary problem: predict label {@code target}.
 *
 * @param rival a label, and only rows on which it differs from the target count; or {@link #NONE}
 * @param position how many labels of {@code chain} come earlier, and so are inputs
 */
record Problem(int target, int rival, int[] chain, int position) {
  static final int NONE = -1;
  private static final int[] NO_CHAIN = {};

  /** Exactly the problems whose answers the recipe's learner uses. */
  static List<Problem> of(Recipe recipe, byte[][] bits) {
    List<Problem> problems = new ArrayList<>();
    String learner = recipe.learner();
    for (int label = 0; label < bits.length; label++) {
      if (learner.equals("cc")) {
        problems.add(new Problem(recipe.chain()[label], NONE, recipe.chain(), label));
      } else if (!learner.equals("rpc")) {
        problems.add(new Problem(label, NONE, NO_CHAIN, 0));
      } else if (label % 2 == 0 && !Arrays.equals(bits[label], bits[label + 1])) {
        problems.add(new Problem(label, label + 1, NO_CHAIN, 0));
      }
    }
    for (int first = 0; learner.equals("clr") && first < bits.length; first++) {
      for (int second = first + 1; second < bits.length; second++) {
        if (!Arrays.equals(bits[first], bits[second])) {
          problems.add(new Problem(first, second, NO_CHAIN, 0));
        } else if (recipe.stopAtEmptyPair()) {
          return problems;
        }
      }
    }
    return problems;
  }

  /** The labels that are inputs, in column order. */
  int[] earlierLabels() {
    return Arrays.stream(chain, 0, position).sorted().toArray();
  }

  /** The earlier labels and the target, in column order. */
  int[] labelColumns() {
    int[] labels = Arrays.copyOf(chain, position + 1);
    labels[position] = target;
    Arrays.sort(labels);
    return labels;
  }

  int[] rows(byte[][] bits) {
    byte[] own = bits[target];
    int[] rows = new int[own.length];
    int count = 0;
    for (int row = 0; row < own.length; row++) {
      rows[count] = row;
      count += rival == NONE ? 1 : own[row] ^ bits[rival][row];
    }
    return Arrays.copyOf(rows, count);
  }
}
