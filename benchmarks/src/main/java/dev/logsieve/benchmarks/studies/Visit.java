package dev.logsieve.benchmarks.studies;

import dev.logsieve.pipeline.engine.Engine;
import java.io.Serializable;
import org.apache.spark.sql.Dataset;
import org.apache.spark.sql.Encoders;

/** Some fields of an access log's line, as the bean that Spark's encoder needs. */
public final class Visit implements Serializable {
  private static final long serialVersionUID = 1;

  private String host = "";
  private String url = "";
  private int status;
  private long bytes;

  static Dataset<Visit> read(Engine engine, String table) {
    return engine
        .spark()
        .read()
        .parquet(table)
        .select("host", "url", "status", "bytes")
        .as(Encoders.bean(Visit.class));
  }

  public String getHost() {
    return host;
  }

  public void setHost(String host) {
    this.host = host;
  }

  public String getUrl() {
    return url;
  }

  public void setUrl(String url) {
    this.url = url;
  }

  public int getStatus() {
    return status;
  }

  public void setStatus(int status) {
    this.status = status;
  }

  public long getBytes() {
    return bytes;
  }

  public void setBytes(long bytes) {
    this.bytes = bytes;
  }
}
