package dev.logsieve.pipeline.output.write;

import java.util.List;
import org.apache.spark.sql.SparkSession;
import org.apache.spark.sql.types.StructType;

/**
 * The columns of a result, and how they are stored. This is known before there are any rows.
 *
 * @param spark the session whose settings the writers follow
 * @param partitionColumns the columns that become Hive-style folders
 */
public record ResultLayout(
    SparkSession spark, StructType schema, OutputFormat format, List<String> partitionColumns) {}
