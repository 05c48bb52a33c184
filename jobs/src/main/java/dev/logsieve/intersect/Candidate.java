package dev.logsieve.intersect;

import java.io.Serializable;
import org.jspecify.annotations.Nullable;

/** One join key of one record, as an object. Spark's bean encoder needs a class with setters. */
public final class Candidate implements Serializable {
  private static final long serialVersionUID = 1;

  private @Nullable Long id;
  private String joinKey = "";
  private @Nullable String key;
  private byte @Nullable [] line;

  public @Nullable Long getId() {
    return id;
  }

  public void setId(@Nullable Long id) {
    this.id = id;
  }

  public String getJoinKey() {
    return joinKey;
  }

  public void setJoinKey(String joinKey) {
    this.joinKey = joinKey;
  }

  public @Nullable String getKey() {
    return key;
  }

  public void setKey(@Nullable String key) {
    this.key = key;
  }

  public byte @Nullable [] getLine() {
    return line;
  }

  public void setLine(byte @Nullable [] line) {
    this.line = line;
  }
}
