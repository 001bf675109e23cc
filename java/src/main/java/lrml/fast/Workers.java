package lrml.fast;

import java.util.ArrayDeque;
import java.util.Deque;
import java.util.List;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;

/** Runs tasks on several threads and hands their results over in order, holding only a few. */
final class Workers {
  // Weka grows its trees by recursion.
  private static final long STACK_BYTES = 64L << 20;

  interface Task<I, R> {
    R run(I item) throws Exception;
  }

  interface Sink<I, R> {
    void accept(I item, R result) throws Exception;
  }

  private Workers() {}

  static <I, R> void inOrder(List<I> items, int threads, Task<I, R> task, Sink<I, R> sink)
      throws Exception {
    if (threads == 1) {
      for (I item : items) {
        if (Thread.interrupted()) {
          throw new InterruptedException();
        }
        sink.accept(item, task.run(item));
      }
      return;
    }
    ExecutorService pool = Executors.newFixedThreadPool(threads, Workers::daemon);
    try {
      Deque<Future<R>> running = new ArrayDeque<>();
      int submitted = 0;
      for (I item : items) {
        while (submitted < items.size() && running.size() < 3 * threads) {
          I next = items.get(submitted++);
          running.add(pool.submit(() -> task.run(next)));
        }
        sink.accept(item, running.remove().get());
      }
    } catch (ExecutionException failed) {
      if (failed.getCause() instanceof Error error) {
        throw error;
      }
      throw (Exception) failed.getCause();
    } finally {
      pool.shutdownNow();
    }
  }

  private static Thread daemon(Runnable work) {
    Thread thread = new Thread(null, work, "lrml-worker", STACK_BYTES);
    thread.setDaemon(true);
    return thread;
  }
}
