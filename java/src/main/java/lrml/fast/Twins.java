package lrml.fast;

import java.nio.ByteBuffer;
import java.security.MessageDigest;
import java.security.NoSuchAlgorithmException;
import lrml.core.Problem;

/** Recognises problems with the same rows, classes and inputs, which need only one model. */
final class Twins {
  private final long[][] packed;
  private final long[][] unknown;
  private final MessageDigest digest;

  Twins(byte[][] bits) throws NoSuchAlgorithmException {
    packed = pack(bits, 1);
    unknown = pack(bits, Problem.UNKNOWN);
    digest = MessageDigest.getInstance("SHA-256");
  }

  private static long[][] pack(byte[][] bits, int code) {
    long[][] words = new long[bits.length][(bits[0].length + 63) / 64];
    for (int label = 0; label < bits.length; label++) {
      for (int row = 0; row < bits[label].length; row++) {
        words[label][row / 64] |= ((bits[label][row] ^ code) - 1L) >>> 63 << row;
      }
    }
    return words;
  }

  /** Equal for twins. A digest keeps the memory per problem independent of the row count. */
  Object identity(Problem problem) {
    if (problem.position() > 0) {
      return problem;
    }
    long[] classes = packed[problem.target()];
    ByteBuffer content = ByteBuffer.allocate(16 * classes.length);
    for (int word = 0; word < classes.length; word++) {
      long rows = ~unknown[problem.target()][word];
      if (problem.rival() != Problem.NONE) {
        rows &= ~unknown[problem.rival()][word] & (classes[word] ^ packed[problem.rival()][word]);
      }
      content.putLong(rows).putLong(rows & classes[word]);
    }
    return ByteBuffer.wrap(digest.digest(content.array()));
  }
}
