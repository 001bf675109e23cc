package lrml.fast;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import lrml.core.BinaryModel;
import lrml.core.BinaryModel.Answer;
import lrml.core.BinaryModel.Trainer;
import lrml.core.Prediction;
import lrml.core.Problem;
import lrml.core.Recipe;
import lrml.core.Table;

/** Trains each distinct problem of a fold once, predicts the test rows, and discards the model. */
public final class Streaming {
  /** One learner's need for one problem's answer. */
  private record Use(Tally tally, Problem problem, int trees) {}

  /** One model to train, and all who wait for it. */
  private record Job(Trainer trainer, List<Use> uses) {
    int[] treeCounts() {
      return uses.stream().mapToInt(Use::trees).distinct().sorted().toArray();
    }

    boolean needsChainInputs() {
      return uses.get(0).problem().position() > 0;
    }
  }

  /** A chained model waits for earlier answers; any other has given its own already. */
  private record Outcome(BinaryModel chained, Answer[] answers) {}

  private Streaming() {}

  public static Prediction[] run(Examples train, Table test, Recipe[] recipes, int threads)
      throws Exception {
    Tally[] tallies = new Tally[recipes.length];
    Arrays.setAll(tallies, at -> new Tally(recipes[at].learner(), train.labels(), test));
    Workers.inOrder(
        plan(train, recipes, tallies),
        threads,
        job -> solve(job, test),
        (job, outcome) -> deliver(job, outcome, test.rows()));
    return Arrays.stream(tallies).map(Tally::result).toArray(Prediction[]::new);
  }

  private static List<Job> plan(Examples train, Recipe[] recipes, Tally[] tallies)
      throws Exception {
    Trainers trainers = new Trainers(train);
    Map<Object, Trainer> byFamily = new LinkedHashMap<>();
    Map<List<Object>, Job> jobs = new LinkedHashMap<>();
    // Problems compare their chains by identity, so equal chains must be one array.
    Map<String, List<Problem>> shared = new LinkedHashMap<>();
    for (int at = 0; at < recipes.length; at++) {
      Recipe recipe = recipes[at];
      Trainer trainer =
          byFamily.computeIfAbsent(trainers.family(recipe), family -> trainers.trainer(recipe));
      String shape = recipe.learner() + recipe.stopAtEmptyPair() + Arrays.toString(recipe.chain());
      for (Problem problem : shared.computeIfAbsent(shape, key -> train.problems(recipe))) {
        jobs.computeIfAbsent(
                List.of(trainer, train.identity(problem)),
                key -> new Job(trainer, new ArrayList<>()))
            .uses()
            .add(new Use(tallies[at], problem, trainers.trees(recipe)));
      }
    }
    return new ArrayList<>(jobs.values());
  }

  private static Outcome solve(Job job, Table test) throws Exception {
    int[] treeCounts = job.treeCounts();
    Problem problem = job.uses().get(0).problem();
    BinaryModel model = job.trainer().train(problem, treeCounts[treeCounts.length - 1]);
    return job.needsChainInputs()
        ? new Outcome(model, null)
        : new Outcome(null, model.predict(test.columns(), test.rows(), treeCounts));
  }

  private static void deliver(Job job, Outcome outcome, int rows) throws Exception {
    int[] treeCounts = job.treeCounts();
    for (Use use : job.uses()) {
      Answer answer;
      if (job.needsChainInputs()) {
        double[][] inputs = use.tally().inputs(use.problem());
        answer = outcome.chained().predict(inputs, rows, new int[] {use.trees()})[0];
      } else {
        answer = outcome.answers()[Arrays.binarySearch(treeCounts, use.trees())];
      }
      use.tally().add(use.problem(), answer);
    }
  }
}
