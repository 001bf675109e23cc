package lrml.library;

import java.util.Arrays;
import java.util.List;
import java.util.Optional;
import lrml.core.BadSetting;
import lrml.core.Classifiers;
import lrml.core.Model;
import lrml.core.Prediction;
import lrml.core.Recipe;
import lrml.core.Serial;
import lrml.core.Table;
import weka.classifiers.AbstractClassifier;
import weka.classifiers.Classifier;
import weka.classifiers.SingleClassifierEnhancer;
import weka.core.Instances;
import weka.core.WekaException;

/** A MEKA learner. MEKA is named only in strings, since the thesis's class path lacks it. */
public record MekaModel(Classifier learner, int labels) implements Model {
  public static final String KIND = "meka";
  private static final String PACKAGE = "meka.classifiers.";
  private static final String RAKEL = PACKAGE + "multilabel.RAkEL";

  public static boolean isNamedBy(Recipe recipe) {
    return recipe.learner().startsWith(PACKAGE);
  }

  public static MekaModel fit(Table train, byte[][] bits, Recipe recipe) throws Exception {
    Classifier learner = untrained(recipe);
    try {
      learner.buildClassifier(Layout.LABELS_FIRST.labelled(train, bits));
    } catch (WekaException refused) {
      if (!String.valueOf(refused.getMessage()).contains("unary class")) {
        throw refused;
      }
      // Guarded only now, so that a learner sees its base's own type whenever it can.
      learner = untrained(recipe);
      baseHolder(learner).ifPresent(h -> h.setClassifier(new UnaryClassGuard(h.getClassifier())));
      learner.buildClassifier(Layout.LABELS_FIRST.labelled(train, bits));
    }
    return new MekaModel(learner, bits.length);
  }

  /** The recipe's base goes to the innermost MEKA learner, unless the command line names one. */
  public static Classifier untrained(Recipe recipe) throws BadSetting {
    Classifier learner = Classifiers.fromCommandLine(recipe.learner());
    List<String> words = List.of(Classifiers.split(recipe.learner()));
    for (int at = 1; at < words.size(); at++) {
      if (words.get(at - 1).equals("-W") && !words.get(at).startsWith(PACKAGE)) {
        return learner;
      }
    }
    Classifier base = Classifiers.fromCommandLine(recipe.base());
    baseHolder(learner).ifPresent(holder -> holder.setClassifier(base));
    return learner;
  }

  private static Optional<SingleClassifierEnhancer> baseHolder(Classifier learner) {
    if (!(learner instanceof SingleClassifierEnhancer holder)) {
      return Optional.empty();
    }
    Classifier inner = holder.getClassifier();
    return inner.getClass().getName().startsWith(PACKAGE) ? baseHolder(inner) : Optional.of(holder);
  }

  @Override
  public Prediction predict(Table test) throws Exception {
    // Some learners draw random numbers while predicting; a copy makes every call start alike.
    Classifier predictor = AbstractClassifier.makeCopy(learner);
    Instances rows = Layout.LABELS_FIRST.unlabelled(test, labels);
    double[] voters = votersPerLabel();
    Prediction prediction = new Prediction(test.rows(), labels);
    prediction.ranOn("weka");
    for (int row = 0; row < test.rows(); row++) {
      double[] scores = predictor.distributionForInstance(rows.instance(row));
      for (int label = 0; label < labels; label++) {
        double confidence = Math.max(0, Math.min(1, scores[label] / voters[label]));
        prediction.set(label, row, confidence >= 0.5, confidence);
      }
    }
    return prediction;
  }

  /** RAkEL answers with raw vote counts; the other learners answer in [0, 1]. */
  private double[] votersPerLabel() throws ReflectiveOperationException {
    double[] voters = new double[labels];
    if (learner.getClass().getName().equals(RAKEL)) {
      for (int[] subset : (int[][]) Classifiers.protectedField(learner, RAKEL + "d", "kMap")) {
        for (int label : subset) {
          voters[label]++;
        }
      }
    }
    return Arrays.stream(voters).map(count -> Math.max(1, count)).toArray();
  }

  @Override
  public Parts export() throws Exception {
    return new Parts(KIND, new int[] {labels}, new double[0], Serial.write(learner));
  }

  public static MekaModel restore(Parts parts) throws Exception {
    return new MekaModel((Classifier) Serial.read(parts.objects()), parts.ints()[0]);
  }
}
