package lrml.core;

import java.util.List;

/** A trained multi-label learner. Threads may share it, and no call affects a later one. */
public interface Model {
  Prediction predict(Table test) throws Exception;

  /** The same answer as {@link #predict}, perhaps sooner, from a model that is not used again. */
  default Prediction predictAndDiscard(Table test) throws Exception {
    return predict(test);
  }

  /** Empty where the kernels trained the base models, which are then no objects of Weka. */
  List<Names.Text> texts(Names names) throws Exception;

  Parts export() throws Exception;

  /** A model outside the JVM: plain arrays, and Weka's, Mulan's or MEKA's objects serialised. */
  record Parts(String kind, int[] ints, double[] doubles, byte[] objects) {}
}
