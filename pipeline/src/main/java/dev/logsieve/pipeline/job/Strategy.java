package dev.logsieve.pipeline.job;

/** The Spark API in which a job does its work. All four give the same answer. */
public enum Strategy {
  RDD,
  DATAFRAME,
  DATASET,
  SQL;

  /**
   * Whether it states its work as expressions. Nothing can look into the others' lambdas, so the
   * scan cannot do their work.
   */
  public boolean isDeclarative() {
    return this == DATAFRAME || this == SQL;
  }
}
