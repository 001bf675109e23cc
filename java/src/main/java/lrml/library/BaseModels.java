package lrml.library;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.stream.IntStream;
import lrml.core.BadSetting;
import lrml.core.Classifiers;
import lrml.core.Names;
import lrml.core.Names.Text;
import mulan.classifier.meta.RAkEL;
import mulan.classifier.transformation.BinaryRelevance;
import mulan.classifier.transformation.CalibratedLabelRanking;
import mulan.classifier.transformation.ClassifierChain;
import mulan.classifier.transformation.EnsembleOfClassifierChains;
import mulan.classifier.transformation.LabelPowerset;
import weka.classifiers.Classifier;
import weka.classifiers.SingleClassifierEnhancer;
import weka.classifiers.meta.FilteredClassifier;

/** Finds the trained Weka models inside Mulan's and MEKA's learners, with what each predicts. */
final class BaseModels {
  private static final String MEKA = MekaLearners.PACKAGE + "multilabel.";

  private final Names names;
  private final int[] all;
  private final List<Text> texts = new ArrayList<>();

  private BaseModels(Names names) {
    this.names = names;
    all = IntStream.range(0, names.labels().length).toArray();
  }

  static List<Text> texts(Object learner, Names names) throws Exception {
    BaseModels found = new BaseModels(names);
    if (learner instanceof Classifier ofMeka) {
      found.addMekas(ofMeka);
    } else {
      found.addMulans(learner);
    }
    return found.texts;
  }

  private void addMulans(Object learner) throws Exception {
    if (learner instanceof BinaryRelevance) {
      addByLabel(field(learner, BinaryRelevance.class, "ensemble"));
    } else if (learner instanceof ClassifierChain) {
      int[] chain = field(learner, ClassifierChain.class, "chain");
      FilteredClassifier[] links = field(learner, ClassifierChain.class, "ensemble");
      for (int at = 0; at < links.length; at++) {
        texts.add(names.ofLabel(chain[at], links[at].getClassifier()));
      }
    } else if (learner instanceof CalibratedLabelRanking) {
      addMulans(field(learner, CalibratedLabelRanking.class, "virtualLabelModels"));
      addDuels(learner);
    } else if (learner instanceof EnsembleOfClassifierChains) {
      addMembers(field(learner, EnsembleOfClassifierChains.class, "ensemble"));
    } else if (learner instanceof LabelPowerset powerSet) {
      texts.add(names.ofSets(all, powerSet.getBaseClassifier()));
    } else if (learner instanceof RAkEL) {
      int[][] subsets = field(learner, RAkEL.class, "classIndicesPerSubset");
      Object[] members = field(learner, RAkEL.class, "subsetClassifiers");
      for (int at = 0; at < members.length; at++) {
        int[] subset = Arrays.stream(subsets[at]).sorted().toArray();
        texts.add(names.ofSets(subset, ((LabelPowerset) members[at]).getBaseClassifier()));
      }
    } else {
      throw new BadSetting("mlknn keeps the training rows, and has no base model to show");
    }
  }

  private void addDuels(Object learner) throws Exception {
    Classifier[] duels = field(learner, CalibratedLabelRanking.class, "oneVsOneModels");
    boolean[] withoutRows = field(learner, CalibratedLabelRanking.class, "nodata");
    int at = 0;
    for (int first : all) {
      for (int second = first + 1; second < all.length; second++, at++) {
        if (!withoutRows[at]) {
          texts.add(names.ofDuel(first, second, duels[at]));
        }
      }
    }
  }

  private void addMekas(Classifier learner) throws Exception {
    String name = learner.getClass().getName();
    switch (name.replace(MEKA, "")) {
      case "BR" -> addByLabel(field(learner, MEKA + "BR", "m_MultiClassifiers"));
      case "CC", "BCC", "CT", "MCC", "PCC" -> {
        Object[] links = field(learner, MEKA + "CC", "nodes");
        for (int label : all) {
          texts.add(names.ofLabel(label, field(links[label], MEKA + "cc.CNode", "h")));
        }
      }
      case "LC", "PS", "PSt" ->
          texts.add(names.ofSets(all, ((SingleClassifierEnhancer) learner).getClassifier()));
      case "RAkEL", "RAkELd" -> {
        int[][] subsets = field(learner, MEKA + "RAkELd", "kMap");
        Classifier[] members = field(learner, MEKA + "RAkELd", "m_Classifiers");
        for (int at = 0; at < members.length; at++) {
          texts.add(names.ofSets(subsets[at], members[at]));
        }
      }
      case "meta.BaggingML", "meta.BaggingMLdup", "meta.EnsembleML" ->
          addMembers(field(learner, MekaLearners.ENSEMBLE, "m_Classifiers"));
      default ->
          throw new BadSetting(
              name + " does not show its base models; MEKA's BR, CC, LC, PS and RAkEL do");
    }
  }

  private void addByLabel(Classifier[] models) throws Exception {
    for (int label : all) {
      texts.add(names.ofLabel(label, models[label]));
    }
  }

  private void addMembers(Object[] members) throws Exception {
    for (int at = 0; at < members.length; at++) {
      for (Text text : texts(members[at], names)) {
        texts.add(new Text("member " + (at + 1) + ": " + text.heading(), text.body()));
      }
    }
  }

  private static <T> T field(Object owner, Class<?> type, String name) throws Exception {
    return field(owner, type.getName(), name);
  }

  @SuppressWarnings("unchecked")
  private static <T> T field(Object owner, String type, String name) throws Exception {
    return (T) Classifiers.protectedField(owner, type, name);
  }
}
