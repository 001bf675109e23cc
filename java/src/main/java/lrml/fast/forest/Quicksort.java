package lrml.fast.forest;

/**
 * Sorts keys by their upper halves, and leaves equal ones in the order that Weka's sort does. That
 * is Hoare's partition around a median of three, here without branches that depend on the keys.
 */
final class Quicksort {
  private final long[] keys;

  /** First and last position of each range that waits for its partition. */
  private final int[] waiting;

  Quicksort(long[] keys) {
    this.keys = keys;
    waiting = new int[keys.length / 2 + 4];
  }

  static int rank(long key) {
    return (int) (key >>> 32);
  }

  void sort(int size) {
    int end = prepare(0, size - 1, 0);
    while (end > 0) {
      int last = waiting[--end];
      int first = waiting[--end];
      int pivot = partition(first, last);
      end = prepare(first, pivot - 1, prepare(pivot + 1, last, end));
    }
  }

  /** Orders the range's ends and middle, and queues it if it holds more than those. */
  private int prepare(int first, int last, int end) {
    int middle = (first + last) >>> 1;
    order(first, middle);
    order(first, last);
    order(middle, last);
    waiting[end] = first;
    waiting[end + 1] = last;
    return end + 2 * ((first + 2 - last) >>> 31);
  }

  private void order(int low, int high) {
    long a = keys[low];
    long b = keys[high];
    long exchange = (a ^ b) & ((b | 0xFFFFFFFFL) - a) >> 63;
    keys[low] = a ^ exchange;
    keys[high] = b ^ exchange;
  }

  /** Each of Hoare's two scans notes its next stops as bits, up to 64 positions ahead. */
  private int partition(int first, int last) {
    int parked = last - 1;
    swap((first + last) >>> 1, parked);
    long pivot = keys[parked];
    int right = parked;
    int leftEnd = first + 1;
    int rightEnd = right;
    long leftStops = 0;
    long rightStops = 0;
    while (true) {
      while (leftStops == 0) {
        int from = leftEnd;
        leftEnd = Math.min(from + 64, last);
        leftStops = notBelow(from, leftEnd, pivot);
      }
      while (rightStops == 0) {
        int to = rightEnd;
        rightEnd = Math.max(to - 64, first);
        rightStops = notAbove(rightEnd, to, pivot);
      }
      int nextLeft = leftEnd - 64 + Long.numberOfTrailingZeros(leftStops);
      int nextRight = rightEnd + 63 - Long.numberOfTrailingZeros(rightStops);
      if (nextLeft >= nextRight) {
        int meeting = Math.min(nextLeft, right);
        swap(meeting, parked);
        return meeting;
      }
      right = nextRight;
      swap(nextLeft, right);
      leftStops &= leftStops - 1;
      rightStops &= rightStops - 1;
    }
  }

  /** The top bit stands for the last position. */
  private long notBelow(int from, int to, long pivot) {
    long highestBelow = (pivot & ~0xFFFFFFFFL) - 1;
    long stops = 0;
    for (int at = to - 1; at >= from; at--) {
      stops = 2 * stops + ((highestBelow - keys[at]) >>> 63);
    }
    return stops << (from - to);
  }

  /** The top bit stands for the first position. */
  private long notAbove(int from, int to, long pivot) {
    long lowestAbove = (pivot | 0xFFFFFFFFL) + 1;
    long stops = 0;
    for (int at = from; at < to; at++) {
      stops = 2 * stops + ((keys[at] - lowestAbove) >>> 63);
    }
    return stops << (from - to);
  }

  private void swap(int one, int other) {
    long key = keys[one];
    keys[one] = keys[other];
    keys[other] = key;
  }
}
