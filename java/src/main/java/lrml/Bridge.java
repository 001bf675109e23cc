package lrml;

import java.util.List;
import lrml.core.BadSetting;
import lrml.core.Classifiers;
import lrml.core.Model;
import lrml.core.Prediction;
import lrml.core.Recipe;
import lrml.core.Table;
import lrml.fast.Examples;
import lrml.fast.StoredModel;
import lrml.fast.Streaming;
import lrml.fast.TreeSizes;
import lrml.library.MekaModel;
import lrml.library.MulanModel;

/** All that Python calls. Label bits come as one array for each label. */
public final class Bridge {
  private Bridge() {}

  /** Refuses unknown classes and options before any work starts. */
  public static void check(Recipe recipe) throws BadSetting {
    Classifiers.fromCommandLine(recipe.base());
    if (MekaModel.isNamedBy(recipe)) {
      MekaModel.untrained(recipe);
    }
  }

  public static Model fitLibrary(Table train, byte[][] bits, Recipe recipe) throws Exception {
    return MekaModel.isNamedBy(recipe)
        ? MekaModel.fit(train, bits, recipe)
        : MulanModel.fit(train, bits, recipe);
  }

  public static Model fitBinaryModels(Examples train, Recipe recipe, int threads) throws Exception {
    return StoredModel.fit(train, recipe, threads);
  }

  /** Predicts for every recipe at once, sharing models between them and keeping none. */
  public static List<Prediction> stream(
      Examples train, Table test, List<Recipe> recipes, int threads) throws Exception {
    return List.of(Streaming.run(train, test, recipes.toArray(Recipe[]::new), threads));
  }

  public static long[] treeSizes(Examples train, Recipe recipe, long enough) throws Exception {
    return TreeSizes.of(train, recipe, enough);
  }

  public static Model restore(String kind, int[] ints, double[] doubles, byte[] objects)
      throws Exception {
    Model.Parts parts = new Model.Parts(kind, ints, doubles, objects);
    return switch (kind) {
      case MulanModel.KIND -> MulanModel.restore(parts);
      case MekaModel.KIND -> MekaModel.restore(parts);
      default -> StoredModel.restore(parts);
    };
  }
}
