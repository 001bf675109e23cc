package lrml.fast.forest;

/**
 * A split of rows that may lack its input.
 *
 * @param lowerRank the highest rank that goes left, unless the input is nominal
 * @param weights for each branch, the weight of class 0 and of class 1
 * @param shares each branch's part of the weight of the rows that have the input
 */
record FractionalSplit(
    int input, int lowerRank, double threshold, double[] weights, double[] shares) {
  /** The number of branches stands for all of them. */
  int branchOf(Input column, int row) {
    int rank = column.ranks()[row];
    if (rank == column.missingRank()) {
      return shares.length;
    }
    return column.nominal() ? rank : (lowerRank - rank) >>> 31;
  }
}
