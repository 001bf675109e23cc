package lrml.fast.math;

import java.util.function.DoubleUnaryOperator;

/**
 * The exp and log of the kernels. Java leaves their last bit to the processor: where its routines
 * are not those that give the thesis's numbers, {@link Rounded}'s come closest.
 */
public final class Arithmetic {
  private static final int PROBES = 4096;

  /** The digest of x86-64's routines, with which the thesis's numbers come out. */
  private static final long THESIS_DIGEST = 0x0B02205844BE29BCL;

  private static final long DIGEST = digest(Math::exp, Math::log);
  private static final boolean IS_THESIS = DIGEST == THESIS_DIGEST;

  public static final double LN_2 = Arithmetic.log(2);

  private Arithmetic() {}

  public static double exp(double x) {
    return IS_THESIS ? Math.exp(x) : Rounded.exp(x);
  }

  public static double log(double x) {
    return IS_THESIS ? Math.log(x) : Rounded.log(x);
  }

  /** The number in [1, 2) with the same digits as the double of these bits. */
  public static double mantissa(long bits) {
    return Double.longBitsToDouble(bits & ((1L << 52) - 1) | 1023L << 52);
  }

  /** The name of the JVM's own routines. */
  public static String name() {
    if (IS_THESIS) {
      return "thesis";
    }
    boolean isStrict = DIGEST == digest(StrictMath::exp, StrictMath::log);
    return isStrict ? "fdlibm" : String.format("other-%08x", DIGEST >>> 32);
  }

  /** Over arguments like those of a likelihood, and over counts like those of a tree. */
  private static long digest(DoubleUnaryOperator exp, DoubleUnaryOperator log) {
    Lcg random = new Lcg(1);
    long digest = 0;
    for (int probe = 1; probe <= PROBES; probe++) {
      double power = exp.applyAsDouble(80 * random.fraction() - 40);
      digest = mixed(digest, power);
      digest = mixed(digest, log.applyAsDouble(1 + power));
      digest = mixed(digest, log.applyAsDouble(probe));
    }
    return digest;
  }

  private static long mixed(long digest, double value) {
    return Long.rotateLeft(digest ^ Double.doubleToLongBits(value), 29) * 0x9E3779B97F4A7C15L;
  }
}
