package dev.logsieve.reader.json;

import static java.nio.charset.StandardCharsets.UTF_8;

/** A line cannot be accepted. It carries no stack trace: bad lines come by the million. */
public final class Rejection extends Exception {
  private static final long serialVersionUID = 1;

  /** What has gone wrong, for the code that gives advice or proposes a type. */
  public enum Fault {
    OTHER,
    /** A time has an abbreviation that is not one of the input's zone. */
    UNKNOWN_ZONE,
    /** The value around the records is damaged, not a record itself. */
    DOCUMENT,
    /** The quotes or the number of a row's cells are wrong. */
    CELLS
  }

  private final Fault fault;
  private final RejectReason reason;
  private final String detail;
  private final String field;

  public Rejection(RejectReason reason, String detail) {
    this(reason, Fault.OTHER, detail);
  }

  public Rejection(RejectReason reason, Fault fault, String detail) {
    this(reason, fault, detail, "");
  }

  private Rejection(RejectReason reason, Fault fault, String detail, String field) {
    super(detail, null, false, false);
    this.reason = reason;
    this.fault = fault;
    this.detail = detail;
    this.field = field;
  }

  public static Rejection wrongType(String detail) {
    return new Rejection(RejectReason.WRONG_TYPE, detail);
  }

  /**
   * {@code rule} names the rule and has nothing of the record. {@code explanation} may quote the
   * record, or be empty.
   */
  public static Rejection byRule(String rule, String explanation) {
    return new Rejection(
        RejectReason.RULE,
        Fault.OTHER,
        explanation.isEmpty() ? rule : rule + ": " + explanation,
        rule);
  }

  public RejectReason reason() {
    return reason;
  }

  public Fault fault() {
    return fault;
  }

  public String detail() {
    return detail;
  }

  /** Returns a copy that names the field and the value that caused it. */
  public Rejection in(String field, byte[] bytes, int start, int end) {
    String value = new String(bytes, start, Math.min(end - start, 80), UTF_8);
    return new Rejection(
        reason, fault, field + ": " + value + (end - start > 80 ? "... " : " ") + detail, field);
  }

  /**
   * Returns a copy with nothing that came from the line. Its detail is the declared field or the
   * rule, or empty.
   */
  public Rejection withoutText() {
    return new Rejection(reason, fault, field, field);
  }
}
