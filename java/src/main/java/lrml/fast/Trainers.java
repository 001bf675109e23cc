package lrml.fast;

import java.util.List;
import lrml.core.BinaryModel;
import lrml.core.Recipe;
import lrml.core.Table;
import lrml.fast.forest.Forest;
import lrml.fast.forest.ForestTrainer;
import lrml.fast.logistic.LinearModel;
import lrml.fast.logistic.LogisticTrainer;

/** Chooses between the kernels and Weka's own classifier for one training fold. */
final class Trainers {
  private final Examples train;
  private final boolean forestCovers;

  Trainers(Examples train) {
    this.train = train;
    forestCovers = ForestTrainer.covers(train.table());
  }

  private boolean usesForestKernel(Recipe recipe) {
    return recipe.kernel().equals(Forest.KERNEL) && forestCovers;
  }

  /** Recipes with the same family can share models: a small forest is the start of a large one. */
  Object family(Recipe recipe) {
    return usesForestKernel(recipe)
        ? List.of(Forest.KERNEL, recipe.seed())
        : List.of(recipe.kernel(), recipe.seed(), recipe.base(), recipe.ridge());
  }

  /** The size at which the recipe reads its family's models. Only the kernel's forests have one. */
  int trees(Recipe recipe) {
    return usesForestKernel(recipe) ? recipe.trees() : 0;
  }

  BinaryModel.Trainer trainer(Recipe recipe) {
    return train.trainer((table, bits) -> trainer(recipe, table, bits));
  }

  private BinaryModel.Trainer trainer(Recipe recipe, Table table, byte[][] bits) {
    if (usesForestKernel(recipe)) {
      return new ForestTrainer(table, bits, recipe.seed());
    }
    if (recipe.kernel().equals(LinearModel.KERNEL) && table.weights() == null) {
      return (problem, trees) -> LogisticTrainer.train(table, bits, problem, recipe.ridge());
    }
    return (problem, trees) -> WekaModel.train(table, bits, problem, recipe.baseClassifier());
  }
}
