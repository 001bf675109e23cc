package lrml.core;

/** A trained multi-label learner. */
public interface Model {
  Prediction predict(Table test) throws Exception;

  Parts export() throws Exception;

  /** A model outside the JVM: plain arrays, and Weka's, Mulan's or MEKA's objects serialised. */
  record Parts(String kind, int[] ints, double[] doubles, byte[] objects) {}
}
