package lrml.fast.forest;

import java.util.Arrays;
import lrml.fast.math.Arithmetic;
import lrml.fast.math.Lcg;

/** Draws the inputs that a tree's nodes try, all from one generator. */
final class Window {
  private final int[] order;
  private final int drawsPerNode;
  private Lcg random;

  Window(int inputs) {
    order = new int[inputs];
    drawsPerNode = (int) (Arithmetic.log(inputs + 1) / Arithmetic.LN_2) + 1;
  }

  void startTree(Lcg random) {
    this.random = random;
    Arrays.setAll(order, input -> input);
  }

  boolean offersMore(int drawn, boolean foundGain) {
    return drawn < order.length && (drawn < drawsPerNode || !foundGain);
  }

  /** Drawn inputs move to the end, and the next node starts from that order. */
  int draw(int drawn) {
    int last = order.length - 1 - drawn;
    int pick = random.below(last + 1);
    int input = order[pick];
    order[pick] = order[last];
    order[last] = input;
    return input;
  }
}
