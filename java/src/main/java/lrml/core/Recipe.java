package lrml.core;

/**
 * What to train.
 *
 * @param learner a short name such as {@code br}, or a MEKA command line
 * @param base the base classifier's Weka command line
 * @param kernel {@code forest} or {@code logistic} where the base may be replaced by that kernel
 *     with {@code trees} or {@code ridge}, otherwise {@code weka}
 * @param chain the order of a classifier chain
 * @param stopAtEmptyPair whether CLR drops all votes from its first pair without rows on, as Mulan
 *     1.5.0 does
 */
public record Recipe(
    String learner,
    String base,
    String kernel,
    int trees,
    double ridge,
    int[] chain,
    boolean stopAtEmptyPair) {}
