package dev.logsieve.pipeline.error;

/** How the process ends. Schedulers act on these numbers. */
public enum ExitStatus {
  DONE(0),
  UNEXPECTED(1),
  USAGE(2),
  DATA(3),
  DIFFERENT_RESULTS(4),
  NEEDS_ATTENTION(5);

  private final int code;

  ExitStatus(int code) {
    this.code = code;
  }

  public int code() {
    return code;
  }
}
