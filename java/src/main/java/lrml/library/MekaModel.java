package lrml.library;

import java.util.List;
import lrml.core.BadSetting;
import lrml.core.Classifiers;
import lrml.core.Isolation;
import lrml.core.Model;
import lrml.core.Names;
import lrml.core.Prediction;
import lrml.core.Recipe;
import lrml.core.Serial;
import lrml.core.Table;
import weka.classifiers.Classifier;
import weka.classifiers.SingleClassifierEnhancer;
import weka.classifiers.meta.FilteredClassifier;
import weka.core.Instance;
import weka.core.Instances;
import weka.core.WekaException;

/** A MEKA learner, trained and asked as MEKA's own evaluation does it. */
public record MekaModel(Classifier learner, int labels) implements Model {
  public static final String KIND = "meka";

  public static boolean isNamedBy(Recipe recipe) {
    return recipe.learner().startsWith(MekaLearners.PACKAGE);
  }

  public static MekaModel fit(Table train, byte[][] bits, Recipe recipe) throws Exception {
    Classifier learner = untrained(recipe);
    try {
      build(learner, train, bits);
    } catch (WekaException refused) {
      if (!String.valueOf(refused.getMessage()).contains("unary class")) {
        throw refused;
      }
      // Guarded only now, so that a learner sees its base's own type whenever it can.
      learner = untrained(recipe);
      SingleClassifierEnhancer holder = MekaLearners.baseHolder(learner);
      holder.setClassifier(new UnaryClassGuard(holder.getClassifier()));
      build(learner, train, bits);
    }
    return new MekaModel(learner, bits.length);
  }

  private static void build(Classifier learner, Table train, byte[][] bits) throws Exception {
    try {
      learner.buildClassifier(Layout.LABELS_FIRST.labelled(train, bits));
    } catch (Exception failed) {
      // MEKA checks its options only now, and objects with a plain exception.
      if (failed.getClass() == Exception.class) {
        throw new BadSetting(learner.getClass().getName() + " refuses: " + failed.getMessage());
      }
      throw failed;
    }
  }

  /** The recipe's base goes to the innermost MEKA learner, unless the command line names one. */
  public static Classifier untrained(Recipe recipe) throws BadSetting {
    Classifier learner = Classifiers.fromCommandLine(recipe.learner());
    SingleClassifierEnhancer holder = MekaLearners.baseHolder(learner);
    if (holder != null && !namesBase(recipe.learner())) {
      holder.setClassifier(Classifiers.fromCommandLine(recipe.base()));
    }
    MekaLearners.refuseUnsound(learner);
    for (Classifier layer : MekaLearners.layers(learner)) {
      if (layer instanceof FilteredClassifier) {
        // Its check takes the first feature for the class, and so refuses a numeric one.
        skipCapabilityCheck(layer);
      }
    }
    return recipe.seeded(learner);
  }

  /** By reflection, since the Weka that we compile against lacks the setting. */
  private static void skipCapabilityCheck(Classifier layer) {
    try {
      layer.getClass().getMethod("setDoNotCheckCapabilities", boolean.class).invoke(layer, true);
    } catch (ReflectiveOperationException absent) {
      throw new IllegalStateException(absent);
    }
  }

  private static boolean namesBase(String commandLine) throws BadSetting {
    List<String> words = List.of(Classifiers.split(commandLine));
    for (int at = 1; at < words.size(); at++) {
      if (words.get(at - 1).equals("-W") && !words.get(at).startsWith(MekaLearners.PACKAGE)) {
        return true;
      }
    }
    return false;
  }

  @Override
  public Prediction predict(Table test) throws Exception {
    // Many learners draw random numbers while predicting.
    return Isolation.run(learner, true, own -> predict(own, test));
  }

  @Override
  public Prediction predictAndDiscard(Table test) throws Exception {
    return predict(learner, test);
  }

  private Prediction predict(Classifier predictor, Table test) throws Exception {
    Instances rows = Layout.LABELS_FIRST.unlabelled(test, labels);
    double[] full = MekaLearners.fullScores(predictor, labels);
    Prediction prediction = new Prediction(test.rows(), labels);
    prediction.ranOn("weka");
    for (int row = 0; row < test.rows(); row++) {
      double[] scores = predictor.distributionForInstance((Instance) rows.instance(row).copy());
      for (int label = 0; label < labels; label++) {
        double share = full[label] == 0 ? 0 : scores[label] / full[label];
        prediction.set(label, row, share >= 0.5, Math.max(0, Math.min(1, share)));
      }
    }
    return prediction;
  }

  @Override
  public List<Names.Text> texts(Names names) throws Exception {
    return Isolation.run(learner, false, own -> BaseModels.texts(own, names));
  }

  @Override
  public Parts export() throws Exception {
    byte[] objects = Isolation.run(learner, false, Serial::write);
    return new Parts(KIND, new int[] {labels}, new double[0], objects);
  }

  public static MekaModel restore(Parts parts) throws Exception {
    return new MekaModel((Classifier) Serial.read(parts.objects()), parts.ints()[0]);
  }
}
