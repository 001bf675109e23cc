package lrml.library;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.Set;
import lrml.core.BadSetting;
import lrml.core.Classifiers;
import lrml.core.Isolation;
import weka.classifiers.Classifier;
import weka.classifiers.SingleClassifierEnhancer;
import weka.classifiers.meta.FilteredClassifier;
import weka.filters.SupervisedFilter;

/**
 * What sets some of MEKA's learners apart; docs/meka.md lists them all. MEKA is named only in
 * strings, since the thesis's class path lacks it.
 */
final class MekaLearners {
  static final String PACKAGE = "meka.classifiers.";
  private static final String MULTI_LABEL = PACKAGE + "multilabel.";
  static final String ENSEMBLE = MULTI_LABEL + "meta.MetaProblemTransformationMethod";
  private static final String FOUR_CLASS_PAIRS = MULTI_LABEL + "FW";
  private static final String RAKEL = MULTI_LABEL + "RAkEL";
  private static final String SUBSPACES = MULTI_LABEL + "meta.RandomSubspaceML";
  private static final Set<String> VOTE_COUNTERS = Set.of(FOUR_CLASS_PAIRS, RAKEL, SUBSPACES);

  /** Once trained, these hold objects that Java cannot serialise. */
  private static final Set<String> UNCOPYABLE =
      Set.of(
          MULTI_LABEL + "CCq",
          MULTI_LABEL + "incremental.CCUpdateable",
          PACKAGE + "multitarget.CCp");

  /** A reason holds for subclasses too. */
  private static final Map<String, String> REFUSALS =
      Map.of(
          MULTI_LABEL + "RT",
          "its scores add up to 1 over all labels, so it needs a threshold tuned on the test rows",
          MULTI_LABEL + "meta.EM",
          "it is semi-supervised, and needs the test rows while it trains",
          MULTI_LABEL + "neurofuzzy.ARAMNetworkClass",
          "its scores are on no fixed scale, so it needs a threshold tuned on the test rows");

  private MekaLearners() {}

  /** The learner and the MEKA learners that it wraps, outermost first. */
  static List<Classifier> layers(Classifier learner) {
    List<Classifier> layers = new ArrayList<>();
    for (Classifier layer = learner; layer != null && name(layer).startsWith(PACKAGE); ) {
      layers.add(layer);
      layer = layer instanceof SingleClassifierEnhancer holder ? holder.getClassifier() : null;
    }
    return layers;
  }

  /** The innermost MEKA learner, or null if it takes no base. */
  static SingleClassifierEnhancer baseHolder(Classifier learner) {
    List<Classifier> layers = layers(learner);
    return layers.get(layers.size() - 1) instanceof SingleClassifierEnhancer holder ? holder : null;
  }

  static void refuseUnsound(Classifier learner) throws BadSetting {
    boolean mapsSubsets = false;
    for (Classifier layer : layers(learner)) {
      for (Map.Entry<String, String> refusal : REFUSALS.entrySet()) {
        if (isA(layer, refusal.getKey())) {
          throw refused(layer, refusal.getValue());
        }
      }
      if (layer instanceof FilteredClassifier filtered
          && filtered.getFilter() instanceof SupervisedFilter) {
        throw refused(
            layer,
            "a supervised filter takes the first feature for the class: "
                + "name an unsupervised one with -F");
      }
      if (mapsSubsets && VOTE_COUNTERS.contains(name(layer))) {
        throw refused(layer, "it gives vote counts, which SubsetMapper would take for bits");
      }
      mapsSubsets |= isA(layer, MULTI_LABEL + "meta.SubsetMapper");
      if (UNCOPYABLE.contains(name(layer))
          && Isolation.mayChange(baseHolder(layer).getClassifier())) {
        throw refused(
            layer,
            "it cannot be copied, so it needs a base that predicting leaves unchanged, "
                + "such as forest, logistic or J48");
      }
    }
  }

  /** Each label's score if every voter is for it: 1, unless the learner gives vote counts. */
  static double[] fullScores(Classifier learner, int labels) throws ReflectiveOperationException {
    double[] full = new double[labels];
    if (name(learner).equals(RAKEL)) {
      for (int[] subset : (int[][]) Classifiers.protectedField(learner, RAKEL + "d", "kMap")) {
        for (int label : subset) {
          full[label]++;
        }
      }
    } else if (isA(learner, ENSEMBLE) && name(learner).startsWith(MULTI_LABEL)) {
      Object[] members = (Object[]) Classifiers.protectedField(learner, ENSEMBLE, "m_Classifiers");
      for (Object member : members) {
        double[] own = fullScores((Classifier) member, labels);
        Arrays.setAll(full, label -> full[label] + own[label]);
      }
      // The other ensembles take their members' mean.
      int divisor = name(learner).equals(SUBSPACES) ? 1 : members.length;
      Arrays.setAll(full, label -> full[label] / divisor);
    } else if (learner instanceof FilteredClassifier filtered) {
      return fullScores(filtered.getClassifier(), labels);
    } else {
      Arrays.fill(full, name(learner).equals(FOUR_CLASS_PAIRS) ? labels - 1 : 1);
    }
    return full;
  }

  private static BadSetting refused(Classifier layer, String reason) {
    return new BadSetting(name(layer) + " cannot be used: " + reason);
  }

  private static boolean isA(Classifier layer, String className) {
    for (Class<?> type = layer.getClass(); type != null; type = type.getSuperclass()) {
      if (type.getName().equals(className)) {
        return true;
      }
    }
    return false;
  }

  private static String name(Classifier layer) {
    return layer.getClass().getName();
  }
}
