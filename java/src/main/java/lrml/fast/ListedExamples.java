package lrml.fast;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.function.BiFunction;
import lrml.core.BinaryModel.Trainer;
import lrml.core.Problem;
import lrml.core.Recipe;
import lrml.core.Table;

/**
 * For each pair, only the rows that know it. A pair is trained as a table of its own with two
 * labels, so this serves the learners whose models read no other pair: rpc, and br that skips.
 *
 * @param starts pair p, whose labels are 2p and 2p + 1, has the entries from {@code starts[p]} up
 *     to {@code starts[p + 1]}
 * @param rows each entry's row, rising within a pair
 * @param bits each entry's bit for its pair's first label, then each one's for the second
 */
public record ListedExamples(Table table, int[] starts, int[] rows, byte[][] bits)
    implements Examples {
  @Override
  public int labels() {
    return 2 * (starts.length - 1);
  }

  @Override
  public List<Problem> problems(Recipe recipe) {
    List<Problem> problems = new ArrayList<>();
    for (int pair = 0; pair < starts.length - 1; pair++) {
      for (Problem problem : Problem.of(recipe, bitsOf(pair))) {
        problems.add(shifted(problem, 2 * pair));
      }
    }
    return problems;
  }

  @Override
  public Object identity(Problem problem) {
    return problem;
  }

  @Override
  public Trainer trainer(BiFunction<Table, byte[][], Trainer> onColumns) {
    return (problem, trees) -> {
      int pair = problem.target() / 2;
      Table own = table.take(Arrays.copyOfRange(rows, starts[pair], starts[pair + 1]));
      return onColumns.apply(own, bitsOf(pair)).train(shifted(problem, -2 * pair), trees);
    };
  }

  private byte[][] bitsOf(int pair) {
    return Arrays.stream(bits)
        .map(all -> Arrays.copyOfRange(all, starts[pair], starts[pair + 1]))
        .toArray(byte[][]::new);
  }

  private static Problem shifted(Problem problem, int labels) {
    int rival = problem.rival() == Problem.NONE ? Problem.NONE : problem.rival() + labels;
    return new Problem(problem.target() + labels, rival, problem.chain(), 0);
  }
}
