package dev.logsieve.reader.json;

import static java.nio.charset.StandardCharsets.UTF_8;

/** A line cannot be accepted. It carries no stack trace: bad lines come by the million. */
public final class Rejection extends Exception {
  private static final long serialVersionUID = 1;

  private final RejectReason reason;
  private final String detail;
  private final String field;

  public Rejection(RejectReason reason, String detail) {
    this(reason, detail, "");
  }

  private Rejection(RejectReason reason, String detail, String field) {
    super(detail, null, false, false);
    this.reason = reason;
    this.detail = detail;
    this.field = field;
  }

  public static Rejection wrongType(String detail) {
    return new Rejection(RejectReason.WRONG_TYPE, detail);
  }

  public RejectReason reason() {
    return reason;
  }

  public String detail() {
    return detail;
  }

  /** The same rejection, naming the field and the value that caused it. */
  public Rejection in(String field, byte[] bytes, int start, int end) {
    String value = new String(bytes, start, Math.min(end - start, 80), UTF_8);
    return new Rejection(
        reason, field + ": " + value + (end - start > 80 ? "... " : " ") + detail, field);
  }

  /** The same with nothing that came from the line: its detail is the declared field, or empty. */
  public Rejection withoutText() {
    return new Rejection(reason, field, field);
  }
}
