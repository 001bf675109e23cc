package lrml.core;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.stream.IntStream;

/**
 * One binary problem: predict label {@code target}.
 *
 * @param rival a label, and only rows on which it differs from the target count; or {@link #NONE}
 * @param position how many labels of {@code chain} come earlier, and so are inputs
 */
public record Problem(int target, int rival, int[] chain, int position) {
  public static final int NONE = -1;

  /**
   * In place of a bit: the row trains no model of this label. As a chain's input it counts as 0.
   */
  public static final int UNKNOWN = 2;

  private static final int[] NO_CHAIN = {};

  /** Exactly the problems whose answers the recipe's learner uses. Each has a row. */
  public static List<Problem> of(Recipe recipe, byte[][] bits) {
    List<Problem> problems = new ArrayList<>();
    String learner = recipe.learner();
    for (int label = 0; label < bits.length; label++) {
      if (learner.equals("cc")) {
        problems.add(new Problem(recipe.chain()[label], NONE, recipe.chain(), label));
      } else if (!learner.equals("rpc")) {
        problems.add(new Problem(label, NONE, NO_CHAIN, 0));
      } else if (label % 2 == 0) {
        problems.add(new Problem(label, label + 1, NO_CHAIN, 0));
      }
    }
    problems.removeIf(problem -> !problem.hasRows(bits));
    for (int first = 0; learner.equals("clr") && first < bits.length; first++) {
      for (int second = first + 1; second < bits.length; second++) {
        Problem duel = new Problem(first, second, NO_CHAIN, 0);
        if (duel.hasRows(bits)) {
          problems.add(duel);
        } else if (recipe.stopAtEmptyPair()) {
          return problems;
        }
      }
    }
    return problems;
  }

  /** The labels that are inputs, in column order. */
  public int[] earlierLabels() {
    return Arrays.stream(chain, 0, position).sorted().toArray();
  }

  /** The earlier labels and the target, in column order. */
  public int[] labelColumns() {
    int[] labels = Arrays.copyOf(chain, position + 1);
    labels[position] = target;
    Arrays.sort(labels);
    return labels;
  }

  public int[] rows(byte[][] bits) {
    int[] rows = new int[bits[target].length];
    int count = 0;
    for (int row = 0; row < rows.length; row++) {
      rows[count] = row;
      count += counts(bits, row);
    }
    return Arrays.copyOf(rows, count);
  }

  private boolean hasRows(byte[][] bits) {
    return IntStream.range(0, bits[target].length).anyMatch(row -> counts(bits, row) == 1);
  }

  /** 1 if the row is one of the problem's, else 0. */
  private int counts(byte[][] bits, int row) {
    int own = bits[target][row];
    if (rival == NONE) {
      return 1 - own / UNKNOWN;
    }
    int other = bits[rival][row];
    return (own ^ other) & 1 & ~((own | other) / UNKNOWN);
  }
}
