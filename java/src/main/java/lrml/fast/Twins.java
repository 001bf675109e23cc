package lrml.fast;

import java.nio.ByteBuffer;
import java.security.MessageDigest;
import java.security.NoSuchAlgorithmException;
import java.util.Arrays;

/** Recognises problems with the same rows, classes and inputs, which need only one model. */
final class Twins {
  private final long[][] packed;
  private final long[] everyRow;
  private final MessageDigest digest;

  Twins(byte[][] bits) throws NoSuchAlgorithmException {
    packed = Arrays.stream(bits).map(Twins::pack).toArray(long[][]::new);
    byte[] ones = new byte[bits[0].length];
    Arrays.fill(ones, (byte) 1);
    everyRow = pack(ones);
    digest = MessageDigest.getInstance("SHA-256");
  }

  private static long[] pack(byte[] column) {
    long[] words = new long[(column.length + 63) / 64];
    for (int row = 0; row < column.length; row++) {
      words[row / 64] |= (long) column[row] << row;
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
      long rows =
          problem.rival() == Problem.NONE
              ? everyRow[word]
              : classes[word] ^ packed[problem.rival()][word];
      content.putLong(rows).putLong(rows & classes[word]);
    }
    return ByteBuffer.wrap(digest.digest(content.array()));
  }
}
