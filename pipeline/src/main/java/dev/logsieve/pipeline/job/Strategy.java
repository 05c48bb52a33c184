package dev.logsieve.pipeline.job;

/** The Spark API in which a job does its work. All four give the same answer. */
public enum Strategy {
  RDD,
  DATAFRAME,
  DATASET,
  SQL
}
